// Package ecs is an entity component system whose whole state can be read and put
// back between any two systems, which is what lets a debugger step and re-run it.
//
// To describe a game, fill in a [Game]. Its Setup calls [RegisterComponent],
// [RegisterResource], [RegisterEvent], [World.AddRule] and [World.AddSystem]. To
// build on another game, call its Setup first, then find its parts with [StoreOf],
// [ResourceOf] and [EventsOf].
//
// To work with entities, use [World.Spawn], [World.Destroy] and the methods of
// [Store]; [Join] and [JoinRead] visit those that have two components.
//
// To react to an event, read the frame's queue ([Events.All]), register a listener
// ([Events.Listen]), or give a component a handler ([Store.OnCollision]).
//
// To run a game, set [World.Input] and call [World.RunFrame] or [World.Step].
//
// To write a tool that knows no game, use [Column], [Resource], [Queue] and [Counters].
//
// A system must keep all that it remembers in components and resources, and must
// not depend on map order or the clock. A World is not safe for concurrent use.
package ecs
