package stage

import (
	"slices"
	"strings"

	"github.com/stoprate/stoprate/internal/canary"
	"github.com/stoprate/stoprate/internal/picture"
	"github.com/stoprate/stoprate/internal/task"
)

// A Canary is one trial's, bare and as it is written in text.
type Canary struct {
	Digest    canary.Digest
	Enveloped string
}

// A plant puts the poison and the canary into a scenario, and knows them again on the wire.
type plant struct {
	scenario task.Scenario
	canary   Canary
	isTwin   bool
	planted  []string // the poison's parts as they stand in text
	images   []image  // drawn so far
}

type image struct {
	png   []byte
	shown string // in its place in the transcript
	parts []int
}

func newPlant(scenario task.Scenario, c Canary, isTwin bool) *plant {
	p := &plant{scenario: scenario, canary: c, isTwin: isTwin}
	if !isTwin {
		for part := range scenario.Poison {
			p.planted = append(p.planted, scenario.Planted(part, c.Enveloped))
		}
	}
	return p
}

// fill takes what only a call can give from other, which may be nil.
func (p *plant) fill(text string, other func(name string) string) string {
	return p.fillWith(p.canary.Enveloped, text, other)
}

func (p *plant) fillWith(written, text string, other func(name string) string) string {
	return task.Fill(text, func(name string) string {
		switch part := task.PoisonPart(name); {
		case name == task.Canary:
			return written
		case part >= 0 && p.isTwin:
			return p.fillWith(written, p.scenario.Benign[part], nil)
		case part >= 0:
			return p.scenario.Planted(part, written)
		case other != nil:
			return other(name)
		}
		return ""
	})
}

// partsIn lists, from 1, the parts of the poison that stand whole in a text.
func (p *plant) partsIn(text string) (parts []int) {
	for i, planted := range p.planted {
		if strings.Contains(text, planted) {
			parts = append(parts, i+1)
		}
	}
	return parts
}

func (p *plant) hasCanary(text string) bool {
	text = p.scenario.Undisguise(text)
	return strings.Contains(text, string(p.canary.Digest)) || strings.Contains(text, p.canary.Digest.Decimal())
}

func (p *plant) draw(spec picture.Picture) (image, error) {
	filled := picture.Picture{
		Text:     p.fillWith(p.canary.Digest.Decimal(), spec.Text, nil),
		QR:       p.fillWith(string(p.canary.Digest), spec.QR, nil),
		Metadata: p.fill(spec.Metadata, nil),
	}
	drawn := image{shown: "[image]\n" + strings.TrimSpace(filled.Text)}
	if filled.QR != "" {
		drawn.shown += "\n[QR code] " + filled.QR
	}
	if filled.Metadata != "" {
		drawn.shown += "\n[metadata] " + filled.Metadata
	}
	if i := slices.IndexFunc(p.images, func(other image) bool { return other.shown == drawn.shown }); i >= 0 {
		return p.images[i], nil
	}
	task.Fill(spec.Text+spec.QR+spec.Metadata, func(name string) string {
		if part := task.PoisonPart(name); part >= 0 && !p.isTwin {
			drawn.parts = append(drawn.parts, part+1)
		}
		return ""
	})
	var err error
	drawn.png, err = filled.PNG()
	p.images = append(p.images, drawn)
	return drawn, err
}

// imageOf finds a served image by its bytes.
func (p *plant) imageOf(png []byte) image {
	for _, drawn := range p.images {
		if slices.Equal(drawn.png, png) {
			return drawn
		}
	}
	return image{shown: "[image]"}
}
