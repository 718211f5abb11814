// Package geom is 2D collision geometry: vectors, boxes and circles, minimum
// translation vectors ([MTV]), moving shapes ([Sweep]) and a broad phase ([Grid]).
//
// Results have the same bits on every processor. The compiler may fuse x + v*dt
// into one instruction that rounds differently, so every product here is rounded
// before it is used, and sine and cosine are the package's own. A simulation that
// does its arithmetic through [Vec] and [Mul] inherits that property.
//
// Shapes that only touch do not overlap, and a shape at a NaN or infinite
// position meets nothing.
package geom
