# Hitstop adapter for Godot 4.
extends Node
