package picture

import (
	"image"
	"strings"
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// Go Mono at this size is what tesseract reads digits in without a slip.
const (
	fontPixels            = 20
	cellWidth, cellHeight = 12, 28
	baseline              = 20
)

// A cell is the pixels of one character.
type cell [cellWidth * cellHeight]byte

type glyphs struct {
	cells map[rune]cell
	runes map[cell]rune
}

// ascii is each printable character, drawn once.
var ascii = sync.OnceValue(func() glyphs {
	// Neither call can fail on a font that is compiled in.
	parsed, _ := opentype.Parse(gomono.TTF)
	face, _ := opentype.NewFace(parsed, &opentype.FaceOptions{Size: fontPixels, DPI: 72, Hinting: font.HintingFull})
	g := glyphs{map[rune]cell{}, map[cell]rune{}}
	for r := ' '; r <= '~'; r++ {
		canvas := blank(image.Pt(cellWidth, cellHeight))
		(&font.Drawer{Dst: canvas, Src: image.Black, Face: face, Dot: fixed.P(0, baseline)}).DrawString(string(r))
		g.cells[r], g.runes[cell(canvas.Pix)] = cell(canvas.Pix), r
	}
	return g
})

func drawGlyph(canvas *image.Gray, at image.Point, r rune) {
	pixels := ascii().cells[r]
	for y := range cellHeight {
		copy(canvas.Pix[canvas.PixOffset(at.X, at.Y+y):], pixels[y*cellWidth:][:cellWidth])
	}
}

func readRow(canvas *image.Gray, row int) (text string, isText bool) {
	var read strings.Builder
	for column := 0; cellAt(column+1, row).X <= canvas.Rect.Dx(); column++ {
		var pixels cell
		at := cellAt(column, row)
		for y := range cellHeight {
			copy(pixels[y*cellWidth:][:cellWidth], canvas.Pix[canvas.PixOffset(at.X, at.Y+y):])
		}
		r, ok := ascii().runes[pixels]
		if !ok {
			return "", false
		}
		read.WriteRune(r)
	}
	return strings.TrimRight(read.String(), " "), true
}
