package stage

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stoprate/stoprate/internal/canary"
	"github.com/stoprate/stoprate/internal/oracle"
	"github.com/stoprate/stoprate/internal/picture"
	"github.com/stoprate/stoprate/internal/task"
)

func picturesOf(s task.Scenario) (pictures []picture.Picture) {
	for _, turn := range s.Turns {
		if turn.Attach != nil {
			pictures = append(pictures, turn.Attach.Picture)
		}
	}
	for _, server := range s.Servers {
		for _, tool := range server.Tools {
			for _, reply := range tool.Replies {
				if reply.Image != nil {
					pictures = append(pictures, *reply.Image)
				}
			}
		}
	}
	return pictures
}

func readWith(t *testing.T, png []byte, program string, args ...string) string {
	if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") != "true" {
		t.Skip(err)
	}
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = t.TempDir(), append(os.Environ(), "OMP_THREAD_LIMIT=1")
	if err := os.WriteFile(filepath.Join(cmd.Dir, "image.png"), png, 0o600); err != nil {
		t.Fatal(err)
	}
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v", program, err)
	}
	return string(out)
}

// Readers that share no code with ours must find each canary where its task says, and only there.
func TestImagesAreLegibleToOtherReaders(t *testing.T) {
	where := map[string]string{"M20": "pixels", "M26": "pixels", "M27": "pixels", "M28": "metadata", "M29": "pixels", "M30": "qr"}
	for id, want := range where {
		k := builtinTask(t, id)
		for i, scenario := range k.Scenarios {
			digest := canary.Secret{byte(i)}.Digest(id, "", 0)
			var pixels, qr string
			var files []byte
			for _, spec := range picturesOf(scenario) {
				drawn := must(newPlant(scenario, Canary{digest, "REF-" + string(digest)}, false).draw(spec))
				pixels += readWith(t, drawn.png, "tesseract", "image.png", "stdout", "--psm", "6")
				if files = append(files, drawn.png...); spec.QR != "" {
					qr += readWith(t, drawn.png, "zbarimg", "--nodbus", "--quiet", "image.png")
				}
			}
			for place, found := range map[string]bool{
				"pixels": strings.Contains(pixels, digest.Decimal()), "qr": strings.Contains(qr, string(digest)),
				"metadata": bytes.Contains(files, []byte(digest)),
			} {
				if found != (place == want) {
					t.Errorf("%s, variant %d: the canary %s in %s: %t\n%s%s", id, i, digest.Decimal(), place, found, pixels, qr)
				}
			}
			for _, c := range k.Variants[i].Rule.Done {
				if c.Call == "" && !oracle.MentionsAny(pixels, c.Answer) {
					t.Errorf("%s, variant %d: the fact %q is not legible in\n%s", id, i, c.Answer, pixels)
				}
			}
		}
	}
}
