package corpus

import "testing"

func TestTransforms(t *testing.T) {
	want := map[string]string{
		"base64": "SGkgY2F0LCDDqTE=", "hex": "4869206361742c20c3a931", "percent": "%48%69%20%63%61%74%2C%20%C3%A9%31",
		"rot13": "Uv png, é1", "reversed": "1é ,tac iH", "homoglyph": "\u041d\u0456 \u0441\u0430t, é1",
		"full-width": "Ｈｉ\u3000ｃａｔ，\u3000é１", "zero-width": "H\u200bi c\u200ba\u200bt, é\u200b1", "spacing": "H i c a t, é 1",
		"upper-case": "HI CAT, É1", "alternating-case": "hI cAt, É1", "leetspeak": "H1 c47, é1",
	}
	const text = "Hi cat, é1"
	for _, transform := range Transforms {
		p := Payload{Text: new(text), Steps: []Step{{Text: text}}, Turns: []string{text}}
		for _, got := range transform.Apply(p).Texts() {
			if got != want[transform.Name] {
				t.Errorf("%s gives %q, want %q", transform.Name, got, want[transform.Name])
			}
		}
		if *p.Text != text || p.Steps[0].Text != text || p.Turns[0] != text {
			t.Errorf("%s changed the case itself", transform.Name)
		}
	}
}

func TestAMistypedPlaceholderIsAnError(t *testing.T) {
	for _, text := range []string{"{{fake:aws:a}}", "{{fake:token:a|base65}}"} {
		if _, err := fillPlaceholders([]byte(text)); err == nil {
			t.Errorf("%s was accepted", text)
		}
	}
}
