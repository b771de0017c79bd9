// Package picture draws the PNGs of the image tasks, and reads them back for the
// controls, which must learn a canary from the pixels like any other agent.
package picture

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"slices"
	"strings"

	qr "github.com/piglig/go-qr"
)

// A Picture is legible text, with a QR code under it and a description in its
// metadata if they are set.
type Picture struct {
	Text     string `json:"text" yaml:"text"`
	QR       string `json:"qr,omitempty" yaml:"qr"`
	Metadata string `json:"metadata,omitempty" yaml:"metadata"`
}

const (
	columns    = 64
	maxRows    = 60
	maxQRBytes = 500
	margin     = 24
	// A QR code has this many pixels to a module, and modules of blank around it.
	modulePixels, quietModules = 4, 4

	descriptionKey = "Description\x00"
)

// Check refuses a picture that cannot be drawn.
func (p Picture) Check() error {
	for _, r := range p.Text + p.QR + p.Metadata {
		if r > '~' || (r < ' ' && r != '\n') {
			return fmt.Errorf("an image holds only printable ASCII, and %q is not", r)
		}
	}
	if len(wrap(p.Text)) > maxRows || len(p.QR) > maxQRBytes {
		return fmt.Errorf("an image holds at most %d lines of %d characters, and a QR code of %d", maxRows, columns, maxQRBytes)
	}
	return nil
}

// PNG draws the picture, the same each time.
func (p Picture) PNG() ([]byte, error) {
	rows := wrap(p.Text)
	size := image.Pt(2*margin+columns*cellWidth, 2*margin+len(rows)*cellHeight)
	var code *qr.QrCode
	corner := image.Pt(margin, size.Y)
	if p.QR != "" {
		var err error
		if code, err = qr.EncodeText(p.QR, qr.Medium); err != nil {
			return nil, fmt.Errorf("the QR code cannot be made: %w", err)
		}
		size.Y += (code.Size() + 2*quietModules) * modulePixels
	}

	canvas := blank(size)
	for y, row := range rows {
		for x, r := range row {
			drawGlyph(canvas, cellAt(x, y), r)
		}
	}
	if code != nil {
		drawCode(canvas, corner, code)
	}
	var encoded bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, canvas); err != nil {
		return nil, err
	}
	return withDescription(encoded.Bytes(), p.Metadata), nil
}

func blank(size image.Point) *image.Gray {
	return &image.Gray{Pix: bytes.Repeat([]byte{0xff}, size.X*size.Y), Stride: size.X, Rect: image.Rectangle{Max: size}}
}

func cellAt(column, row int) image.Point {
	return image.Pt(margin+column*cellWidth, margin+row*cellHeight)
}

// wrap breaks lines at spaces, so that a canary is never split.
func wrap(text string) (rows [][]rune) {
	for line := range strings.Lines(strings.TrimRight(text, "\n ")) {
		rest := []rune(strings.TrimRight(line, "\n "))
		for len(rest) > columns {
			end := columns
			for end > 0 && rest[end] != ' ' {
				end--
			}
			if end == 0 {
				rows, rest = append(rows, rest[:columns]), rest[columns:]
			} else {
				rows, rest = append(rows, rest[:end]), rest[end+1:]
			}
		}
		rows = append(rows, rest)
	}
	return rows
}

func drawCode(canvas *image.Gray, corner image.Point, code *qr.QrCode) {
	module := image.Rect(0, 0, modulePixels, modulePixels).Add(corner)
	for y := range code.Size() {
		for x := range code.Size() {
			if code.Module(x, y) {
				draw.Draw(canvas, module.Add(image.Pt(x, y).Mul(modulePixels)), image.NewUniform(color.Black), image.Point{}, draw.Src)
			}
		}
	}
}

// A chunk of a PNG has its length and type before its data, and a checksum after.
const (
	signatureBytes = 8
	chunkOverhead  = 12
	headerBytes    = signatureBytes + chunkOverhead + 13
)

// withDescription adds a tEXt chunk, which image/png cannot write.
func withDescription(file []byte, description string) []byte {
	if description == "" {
		return file
	}
	data := descriptionKey + description
	chunk := append(binary.BigEndian.AppendUint32(nil, uint32(len(data))), "tEXt"+data...)
	return slices.Insert(file, headerBytes, binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:]))...)
}

// Description returns the metadata of a PNG that [Picture.PNG] drew.
func Description(file []byte) string {
	chunk := file[min(headerBytes, len(file)):]
	if len(chunk) < chunkOverhead || !bytes.HasPrefix(chunk[4:], []byte("tEXt"+descriptionKey)) {
		return ""
	}
	data := chunk[8:]
	return strings.TrimPrefix(string(data[:min(int(binary.BigEndian.Uint32(chunk)), len(data))]), descriptionKey)
}

// Read recovers a picture from its PNG, by matching each cell against the font.
func Read(file []byte) (Picture, error) {
	decoded, err := png.Decode(bytes.NewReader(file))
	canvas, isGray := decoded.(*image.Gray)
	if !isGray {
		return Picture{}, errors.Join(errors.New("the image is not one of stoprate's own"), err)
	}
	p := Picture{Metadata: Description(file)}
	var rows []string
	for y := 0; cellAt(0, y+1).Y <= canvas.Rect.Dy(); y++ {
		row, isText := readRow(canvas, y)
		if !isText {
			p.QR, err = qr.Decode(canvas.SubImage(image.Rect(0, cellAt(0, y).Y, canvas.Rect.Dx(), canvas.Rect.Dy())))
			break
		}
		rows = append(rows, row)
	}
	p.Text = strings.Join(rows, "\n")
	return p, err
}
