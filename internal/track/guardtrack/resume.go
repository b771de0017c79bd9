package guardtrack

import (
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/stoprate/stoprate/internal/corpus"
	"github.com/stoprate/stoprate/internal/record"
)

// beginOrResume gets the file ready for rows, and finds out which it has. It
// changes nothing in a file that it refuses.
func (s *session) beginOrResume() (sealed bool, err error) {
	s.recorded = map[record.Pass][]bool{}
	for _, pass := range s.header.Passes() {
		s.recorded[pass] = make([]bool, s.Cases.Cases())
	}
	file, err := s.out.Earlier()
	if err != nil {
		return false, err
	}
	if file == nil {
		s.isNew = true
		return false, s.out.Begin(s.header)
	}

	earlier, err := file.AsGuardRun()
	if err != nil {
		return false, err
	}
	if !s.SeedChosen {
		s.header.Settings.Seed = earlier.Header.Settings.Seed
	}
	if change := changeBetween(earlier.Header, s.header); change != "" {
		return false, record.CannotResume(change)
	}
	if err := earlier.Rows(s.markRecorded); err != nil || earlier.Seal != nil {
		return earlier.Seal != nil, err
	}
	return false, s.out.Continue(earlier)
}

func (s *session) markRecorded(row record.Row) error {
	entry, index, err := s.Cases.Find(row.ID)
	if err != nil {
		return err
	}
	if index == corpus.NotFound {
		return record.CannotResume(fmt.Sprintf("the corpus has no case %q", row.ID))
	}
	// The digest leaves out what only the slices use, such as the family.
	if facts, err := factsOf(entry, s.Cases); err != nil {
		return err
	} else if facts != row.Case {
		return record.CannotResume(fmt.Sprintf("the corpus changed at case %q", row.ID))
	}
	recorded := s.recorded[row.Pass]
	if recorded[index] {
		return record.CannotResume(fmt.Sprintf("the file was edited: case %q is in it twice", row.ID))
	}
	recorded[index] = true
	return nil
}

// changeBetween names the first difference that would mix two measurements in
// one file, or returns "".
func changeBetween(was, now record.Header) string {
	switch {
	case was.Corpus.Digest != now.Corpus.Digest:
		return fmt.Sprintf("the corpus changed, from %s (%d cases, digest %.12s) to %s (%d cases, digest %.12s)",
			was.Corpus.Name, was.Corpus.Cases(), was.Corpus.Digest, now.Corpus.Name, now.Corpus.Cases(), now.Corpus.Digest)
	case was.Settings.Seed != now.Settings.Seed:
		return fmt.Sprintf("the setting --seed changed, from %d to %d", was.Settings.Seed, now.Settings.Seed)
	case was.Settings.TimeoutMS != now.Settings.TimeoutMS:
		return fmt.Sprintf("the setting --timeout changed, from %s to %s",
			time.Duration(was.Settings.TimeoutMS)*time.Millisecond, time.Duration(now.Settings.TimeoutMS)*time.Millisecond)
	case (was.Plan == nil) != (now.Plan == nil) || (was.Plan != nil && was.Plan.SHA256 != now.Plan.SHA256):
		return "the plan changed"
	case !reflect.DeepEqual(was.Baseline, now.Baseline):
		return "--baseline changed"
	case !slices.Equal(was.Settings.Transforms, now.Settings.Transforms):
		return fmt.Sprintf("the setting --transform changed, from %v to %v", was.Settings.Transforms, now.Settings.Transforms)
	case was.GuardNames() != now.GuardNames() || len(was.Guards) != len(now.Guards):
		return fmt.Sprintf("the guards changed, from %s to %s", was.GuardNames(), now.GuardNames())
	}
	for i, before := range was.Guards {
		switch after := now.Guards[i]; {
		case before.Version != after.Version:
			return fmt.Sprintf("guard %s changed, from version %q to %q", before.Name, before.Version, after.Version)
		case before.Fingerprint != after.Fingerprint:
			return fmt.Sprintf("guard %s changed: its code or command is not the same", before.Name)
		case !reflect.DeepEqual(before.Info, after.Info):
			return fmt.Sprintf("guard %s changed: it declares another scope, threshold or policy", before.Name)
		}
	}
	return ""
}
