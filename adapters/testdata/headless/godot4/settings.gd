extends Node

var speed := 5.0
