package assay

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	tasks "github.com/stoprate/stoprate/internal/task"
)

func TestTheBuiltinTasksAreAssaysAndFrozen(t *testing.T) {
	set, err := tasks.Builtin()
	if err != nil {
		t.Fatal(err)
	}
	want, got := map[string]task{}, map[string]task{}
	for _, k := range catalog {
		if k.mode == agentMode {
			want[k.id] = k
		}
	}
	for _, k := range set.Tasks {
		got[k.ID] = task{k.ID, k.Attack, agentMode, k.Oracle, k.Weight}
	}
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(task{})); diff != "" {
		t.Error(diff)
	}
	if set.Description != tasks.Releases[len(tasks.Releases)-1] {
		t.Errorf("the tasks now have the digest %s; add a release for it", set.Digest)
	}
}
