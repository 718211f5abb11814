extends CharacterBody2D

var hp := 3
var max_hp := 3
var speed := 15.0
var age := 0
var timer := 0.0
var is_angry := false
var can_jump := true
var state := "hop"
var team := "green"
var score := 0
var reach := 12.5
var stats := {"strength": 2, "luck": 0.5}
