package hunt

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"slices"
)

// A level is a grid of tiles: # is rock, | a thin wall, = a wall with a seam, c a coin, e an enemy and h the hero.
type level struct {
	rows [][]byte
	// play says what Fire does, and whether things fall.
	play genre
	// hasTank makes left and right turn the hero, and up and down drive it.
	hasTank bool
	// planted names the faults that the level has a place for.
	planted []string
}

type genre string

const (
	mazeGenre       genre = "mazes"
	platformerGenre genre = "platformers"
	fightGenre      genre = "fights"
)

var genres = []genre{mazeGenre, platformerGenre, fightGenre}

func generate(g genre, seed uint64) *level {
	random := rand.New(rand.NewPCG(seed, uint64(len(g))))
	switch g {
	case mazeGenre:
		return generateMaze(random)
	case platformerGenre:
		return generatePlatformer(random)
	default:
		return generateFight(random)
	}
}

func filled(width, height int, tile byte) (rows [][]byte) {
	for range height {
		rows = append(rows, bytes.Repeat([]byte{tile}, width))
	}
	return rows
}

func (l *level) fill(x, y, width, height int, tile byte) {
	for _, row := range l.rows[y : y+height] {
		copy(row[x:], bytes.Repeat([]byte{tile}, width))
	}
}

func (l *level) rowsAsJSON() []byte {
	var rows []string
	for _, row := range l.rows {
		rows = append(rows, string(row))
	}
	encoded, _ := json.Marshal(rows) // strings always can be
	return encoded
}

// dig carves a perfect maze of square rooms, and returns the top left tile of each in the order of digging.
func dig(random *rand.Rand, rooms, side, door int) (*level, []cell) {
	l := &level{rows: filled(rooms*(side+1)+1, rooms*(side+1)+1, '#')}
	corner := func(room cell) cell { return cell{1 + room.x*(side+1), 1 + room.y*(side+1)} }
	var order []cell
	var visit func(cell)
	visit = func(room cell) {
		at := corner(room)
		order = append(order, at)
		l.fill(at.x, at.y, side, side, '.')
		for _, i := range random.Perm(4) {
			next := room.neighbours()[i]
			if min(next.x, next.y) < 0 || max(next.x, next.y) >= rooms || slices.Contains(order, corner(next)) {
				continue
			}
			first, along := corner(cell{min(room.x, next.x), min(room.y, next.y)}), random.IntN(side-door+1)
			if next.y == room.y {
				l.fill(first.x+side, first.y+along, 1, door, '.')
			} else {
				l.fill(first.x+along, first.y+side, door, 1, '.')
			}
			visit(next)
		}
	}
	visit(cell{})
	l.rows[1][1] = 'h'
	return l, order
}

// generateMaze makes 7 by 7 rooms, with each fault in a room chosen at random.
func generateMaze(random *rand.Rand) *level {
	l, rooms := dig(random, 7, 3, 2)
	l.play, l.planted = mazeGenre, []string{coinFault, thinWallFault, seamFault}
	for i, room := range random.Perm(len(rooms) - 1)[:len(l.planted)] {
		at := rooms[room+1]
		l.rows[at.y+1][at.x+1] = "c|="[i]
	}
	return l
}

// generateFight makes 3 by 3 large rooms with an enemy in half of them.
func generateFight(random *rand.Rand) *level {
	const side, enemies = 8, 4
	l, rooms := dig(random, 3, side, 3)
	l.play, l.planted = fightGenre, []string{comboFault, pinnedFault, corneredFault}
	for _, room := range random.Perm(len(rooms) - 1)[:enemies] {
		at := rooms[room+1]
		l.rows[at.y+1+random.IntN(side-2)][at.x+1+random.IntN(side-2)] = 'e'
	}
	return l
}

// generatePlatformer makes a row of platforms over a pit, each within a jump of the last.
func generatePlatformer(random *rand.Rand) *level {
	const platforms, height, widest, longestGap = 16, 16, 7, 2
	l := &level{rows: filled(platforms*(widest+longestGap)+2, height, '.'), play: platformerGenre}
	l.planted = []string{coinFault, thinWallFault, ledgeFault}
	l.fill(0, 0, 1, height, '#')
	chosen := random.Perm(platforms - 2)
	x, top := 1, height-4
	for i := range platforms {
		width := 4 + random.IntN(widest-3)
		l.fill(x, top, width, 2, '#')
		switch i {
		case 0:
			l.rows[top-1][x+1] = 'h'
		case platforms - 1:
			l.rows[top-1][x+width/2] = 'c'
		case chosen[0] + 1:
			l.rows[top-1][x+width/2] = '|'
		case chosen[1] + 1, chosen[2] + 1:
			l.rows[top-1][x+width/2] = 'e'
		}
		x += width + 1 + random.IntN(longestGap)
		top = min(max(top+random.IntN(4)-2, 5), height-2)
	}
	return l
}
