# Hitstop adapter for Godot 3.
extends Node
