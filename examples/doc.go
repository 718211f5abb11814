// Package examples has no code. Its folders are small games, each with a bug to
// find, and its tests follow their READMEs and docs/your-game.md.
package examples
