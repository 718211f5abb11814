extends Resource

var health := 4
