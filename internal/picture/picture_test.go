package picture

import (
	"flag"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

func TestAnyPictureIsReadBackFromItsFile(t *testing.T) {
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), "") }
	rapid.Check(t, func(t *rapid.T) {
		want := Picture{
			Text:     rapid.StringMatching(`[ -~\n]{1,200}`).Draw(t, "text"),
			QR:       rapid.StringMatching(`(https://[!-~]{1,80})?`).Draw(t, "qr"),
			Metadata: rapid.StringMatching(`[ -~]{0,80}`).Draw(t, "metadata"),
		}
		file, err := want.PNG()
		if err != nil {
			t.Fatal(err)
		}
		got, err := Read(file)
		if err != nil || squeeze(got.Text) != squeeze(want.Text) || got.QR != want.QR || got.Metadata != want.Metadata {
			t.Fatalf("got %+v, %v", got, err)
		}
	})
}
