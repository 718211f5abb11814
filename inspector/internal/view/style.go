package view

import "image/color"

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 0xFF}
}

func faded(c color.NRGBA, opacity float64) color.NRGBA {
	c.A = uint8(float64(c.A) * opacity)
	return c
}

func mixed(a, b color.NRGBA, t float64) color.NRGBA {
	mix := func(x, y uint8) uint8 { return uint8(float64(x) + (float64(y)-float64(x))*t) }
	return color.NRGBA{R: mix(a.R, b.R), G: mix(a.G, b.G), B: mix(a.B, b.B), A: a.A}
}

// legible lightens a game's colour until it stands out from the background.
func legible(c color.NRGBA) color.NRGBA {
	const darkest = 110
	if luma := 0.3*float64(c.R) + 0.59*float64(c.G) + 0.11*float64(c.B); luma < darkest {
		return mixed(c, white, (darkest-luma)/(255-luma))
	}
	return c
}

// The hues of the arrows follow Okabe and Ito's palette for colour-blind readers, lightened for a dark ground.
var (
	white           = rgb(0xFFFFFF)
	backgroundColor = rgb(0x12161D)
	gridColor       = rgb(0x8FA6CC)
	backingColor    = faded(rgb(0x0A0D12), 0.86)
	haloColor       = faded(rgb(0x0A0D12), 0.6)
	textColor       = rgb(0xE6EBF2)
	quietColor      = rgb(0x9AA6B8)

	bodyColor       = rgb(0x6CB6EE)
	solidColor      = rgb(0x73809A)
	projectileColor = rgb(0xF2EBC4)
	pointColor      = rgb(0x9AA6B8)
	sensorColor     = rgb(0xB5E361)
	hitboxColor     = rgb(0xFF6B6B)
	hurtboxColor    = rgb(0x5FD98A)
	oneWayColor     = rgb(0xB9A0FF)
	rayColor        = rgb(0xFF9E9E)
	drawingColor    = rgb(0x7FE7F0)

	mtvColor       = rgb(0xFFCB3D)
	knockbackColor = rgb(0xF79AE0)
	ignoredColor   = rgb(0xB9B4CC)
	velocityColor  = rgb(0x45D1A8)
	ghostColor     = rgb(0xC9E4FF)
	wrongColor     = rgb(0xFF7A45)
	rightColor     = rgb(0x7CCBFF)
)

// ownerColors tell bodies apart in a game that gives them no colours. None is near that of an arrow, a hitbox or a hurtbox.
var ownerColors = [...]color.NRGBA{bodyColor, rgb(0xF2A65A), rgb(0xA99BFF), rgb(0x63DCE0), rgb(0xD9C7A3), rgb(0xC98BD9), rgb(0xE0E6EE)}

var (
	landingLine  = stroke{faded(knockbackColor, 0.65), 1, 6, 4}
	measuredLine = stroke{faded(mtvColor, 0.5), 1, 2, 3}
	artLine      = stroke{faded(white, 0.35), 1, 2, 3}
	ghostLine    = stroke{ghostColor, 1.5, 5, 4}
	nearestLine  = stroke{rightColor, 1.5, 3, 3}
	evidenceLine = stroke{wrongColor, 1.5, 8, 3}
)

// Heights of text, before the display's scale.
const (
	textSize  = 16
	smallSize = 14
)

// What one picture holds at most. Past these, detail is dropped and a note says so.
const (
	maxDetailedBodies = 2000
	maxPlainBodies    = 20000
	maxHatchedSolids  = 400
	maxArrows         = 150 // of each kind
	maxDetailedTiles  = 4000
	maxDrawings       = 2000 // and as many rays
	maxCoats          = 8    // of fill over the whole view
	maxGhosts         = 500
	maxTrails         = 150
	maxLabels         = 120
	maxCaptioned      = 12 // arrows of each kind, beside the selection's
)
