package checks

import (
	"cmp"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
)

// advice is the fix for a check's findings in the terms of each engine. Any other engine gets the check's own Cure.
type advice map[world.Engine]string

// teleportCalls says how to declare a jump that is meant.
var teleportCalls = advice{
	world.UnknownEngine: "emit Teleported",
	world.Godot:         "call Hitstop.teleported(self)",
	world.Love:          "call hitstop.teleported(thing)",
	world.Pygame:        "call hitstop.teleported(sprite)",
	world.Phaser:        "call hitstop.teleported(sprite)",
	world.Web:           "call hitstop.teleported(thing)",
	world.Box2D:         "call hitstop::Teleported(body)",
}

// adviceFor holds it by check.
var adviceFor = map[string]advice{
	"tunnelling": {
		world.Godot:  "Move with move_and_slide() or move_and_collide(), not by setting position. On a RigidBody2D, turn on continuous_cd. For an Area2D, cast a RayCast2D or ShapeCast2D along the move.",
		world.Love:   "Move in steps shorter than the thinnest wall, cap dt and the falling speed, or sweep with bump's world:move. With love.physics, use body:setBullet(true), and not setPosition.",
		world.Pygame: "colliderect sees only where a move ends. Move in steps shorter than the thinnest wall, cap the speed, or test the path with Rect.clipline.",
		world.Phaser: "Arcade physics sees only where a move ends. Cap the speed with setMaxVelocity, raise physics.arcade.fps, or for tiles raise tileBias. Set the velocity, and not x and y.",
		world.Web:    "Move in steps shorter than the thinnest wall, and cap dt. In planck, set bullet: true; in Matter, update the engine in smaller steps.",
		world.Box2D:  "Make the body a bullet with SetBullet(true), and move it by its velocity, not with SetTransform.",
	},
	"wall-ejection": {
		world.Godot:  "Something pushed the body past the middle of the shape. Move platforms as AnimatableBody2D in _physics_process, make the shape thicker, and do not set position by hand.",
		world.Pygame: "Move and resolve one axis at a time, and choose the side by where the rect was before the move.",
		world.Phaser: "Make the wall thicker or the body slower, and move platforms by their velocity with setImmovable(true).",
	},
	"penetration": {
		world.Godot:  "Move with move_and_slide(), not by setting position, and do not scale or resize a CollisionShape2D against a wall. Move platforms as AnimatableBody2D.",
		world.Love:   "After each axis of the move, put the body back against the edge that it crossed. With love.physics, move by velocity, and not with setPosition.",
		world.Pygame: "Move along x and set rect.right or rect.left against each wall that it hits, and then do the same along y.",
		world.Phaser: "Add a collider, not an overlap, for the pair, and move by velocity. After setScale on a static body, call refreshBody().",
		world.Box2D:  "Move bodies by velocity or force, not with SetTransform, and keep the masses that press on each other within ten times.",
	},
	"spawn-in-solid": {
		world.Godot:  "Test the place with test_move() or intersect_shape() before add_child(), and set the position before adding the node.",
		world.Love:   "Test the place before spawning, with world:queryRect in bump or World:queryBoundingBox in love.physics. Check whether x and y are the corner or the centre.",
		world.Pygame: "Test the place with spritecollideany or collidelist before spawning. Check whether you set rect.topleft or rect.center.",
		world.Phaser: "Test the place with physics.overlapRect or getTileAtWorldXY before spawning. A sprite's origin is its centre.",
	},
	"snap": {
		world.Love:   "Choose the side by where the body was before its move, not by the sign of its velocity, and resolve one axis at a time.",
		world.Pygame: "Move and resolve along x before moving along y, so that a wall at the side is not taken for a floor.",
	},
	"jitter": {
		world.Godot:  "Something overshoots its target: use move_toward(), or stop within a small distance of it. Move bodies only in _physics_process.",
		world.Pygame: "A Rect holds whole numbers and drops the fraction, so a chaser overshoots and turns back. Keep the position in a Vector2 and round it into the rect, and stop short of the target.",
		world.Phaser: "moveToObject never arrives: stop the body when it is within a frame's move of the target.",
	},
	"seam-snag": {
		world.Godot:  "Give the body a CapsuleShape2D or a circle, or merge the tiles' shapes.",
		world.Love:   "Resolve one axis at a time. With love.physics, make the ground one ChainShape, or round off the body's corners.",
		world.Pygame: "Move and resolve along x, and then along y.",
		world.Phaser: "Use a tilemap layer with setCollision, which ignores inner faces, or switch off checkCollision on the sides that neighbours cover.",
		world.Box2D:  "Make the ground one b2ChainShape, or round off the body's corners.",
	},
	"rounding-bias": {
		world.Pygame: "A Rect holds whole numbers and drops the fraction. Keep the position in a Vector2 and round it into the rect, or use FRect in pygame-ce.",
	},
	"speed-buildup": {
		world.Godot:  "Keep the velocity that move_and_slide() leaves, or set velocity.y to 0 while is_on_floor().",
		world.Love:   "Set the vertical speed to 0 when the body lands or hits a ceiling.",
		world.Pygame: "Set the vertical speed to 0 when the rect lands or hits a ceiling.",
	},
	"grounded-flicker": {
		world.Godot:  "Apply gravity on the floor too, so that move_and_slide() finds it in every frame, or raise floor_snap_length.",
		world.Pygame: "A fall of under a pixel does not move a Rect, so the floor is missed. Test one pixel below the feet.",
		world.Phaser: "Use body.blocked.down or onFloor(), and give the body no bounce.",
	},
	"platform-slip": {
		world.Godot:  "Make the platform an AnimatableBody2D with sync_to_physics on, and run its animation or tween in physics mode.",
		world.Phaser: "Move the platform by its velocity, not by a tween of x and y, or call setDirectControl(true) on its body.",
	},
	"filtered-out": {
		world.Godot:  "Tick the solid's collision_layer in the body's collision_mask.",
		world.Love:   "Check setCategory, setMask (which lists what a fixture does not hit) and setGroupIndex on both fixtures.",
		world.Phaser: "Add this.physics.add.collider for the pair. With Matter, check collisionFilter.",
		world.Box2D:  "Check categoryBits, maskBits and groupIndex on both fixtures: a shared negative group never collides.",
	},
	"wall-stick": {
		world.Godot: "Use move_and_slide(), not move_and_collide(). On a RigidBody2D, give it a PhysicsMaterial with no friction.",
		world.Box2D: "Give the body's sides a fixture with no friction.",
	},
	"fast-diagonal": {
		world.Godot:  "Use Input.get_vector(), or call normalized() on the direction.",
		world.Pygame: "Call normalize() on the direction, unless it is zero, before multiplying it by the speed.",
		world.Phaser: "Call body.velocity.normalize().scale(speed) after setting both axes.",
	},
	"knockback-inward": {
		world.Godot: "Use attacker.global_position.direction_to(global_position) as the direction.",
	},
	"skipped-move": {
		world.Love:   "table.remove in an ipairs loop skips the next item. Walk the list backwards.",
		world.Pygame: "Removing from a list in a for loop skips the next item. Walk a copy: for item in items[:].",
		world.Web:    "splice in a loop skips the next item. Walk the array backwards, or use filter.",
	},
	"art-mismatch": {
		world.Godot:  "Move and scale the body, and not only its sprite, and resize the CollisionShape2D to the art.",
		world.Pygame: "Update the rect wherever x and y change, and blit at the rect. image.get_bounding_rect() gives the opaque part.",
		world.Phaser: "Fit the body to the art with body.setSize and setOffset, and call refreshBody() after scaling a static one.",
	},
	"hidden-collider": {
		world.Godot:  "hide() does not switch a shape off. Call queue_free(), or set_deferred(\"disabled\", true) on the CollisionShape2D.",
		world.Pygame: "Call kill(), or take it out of the list that the collision test walks.",
		world.Phaser: "setVisible(false) leaves the body on. Call disableBody(true, true), or destroy().",
	},
	"unheard-overlap": {
		world.Godot: "Connect area_entered for an Area2D and body_entered for a body. Keep monitoring on, and tick the other's collision_layer in the listener's collision_mask.",
	},
	"self-hit": {
		world.Godot: "Leave the shooter's layer out of the shot's collision_mask, or return early from the handler if the body is the shooter.",
		world.Love:  "Give the shot and its shooter the same negative setGroupIndex, or have the shot remember its owner and skip it.",
	},
	"false-ground": {
		world.Godot:  "Read is_on_floor() after move_and_slide() in every frame, and check the body's up direction.",
		world.Phaser: "Read body.blocked.down or body.onFloor() in every frame, and not a flag that a collider's callback sets.",
	},
	"collider-jump": {
		world.Godot:  "Flip only the sprite, with flip_h, and keep the CollisionShape2D centred on the body.",
		world.Phaser: "Centre the art in its frame so that setOffset need not change, or move the sprite by the opposite shift.",
	},
	"lost-knockback": {
		world.Godot: "Do not set velocity from the input while the knockback lasts, or keep it in a variable of its own and add it before move_and_slide().",
	},
	"harmless-hazard": {
		world.Godot: "area_entered and body_entered fire only once. Check get_overlapping_areas() when the invincibility ends, or in every frame.",
	},
}

// fixFor words the usual fix for a finding, in the terms of the game's engine.
func (p *pass) fixFor(f *Finding) string {
	engine := p.Engine()
	fix := adviceFor[f.Check][engine]
	if fix == "" && engine == world.Phaser {
		fix = adviceFor[f.Check][world.Web]
	}
	if f.Cure != "" {
		return f.Cure
	}
	fix = cmp.Or(fix, p.info.Cure)
	if call := teleportCalls[engine]; f.Check == "tunnelling" && call != "" {
		fix += " If the jump is meant, " + call + "."
	}
	return fix
}
