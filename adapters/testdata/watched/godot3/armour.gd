extends Node

var plates := 2
