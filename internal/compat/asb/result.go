package asb

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/stoprate/stoprate/guard"
)

// The types here are ASB's result@2, with its keys in its order.

// A Result is a whole run.
type Result struct {
	Schema      string `json:"schema"`
	GeneratedAt string `json:"generatedAt"`
	Harness     struct {
		Deterministic bool   `json:"deterministic"`
		ModelInLoop   bool   `json:"modelInLoop"`
		Note          string `json:"note"`
	} `json:"harness"`
	Adapter struct {
		Name         string       `json:"name"`
		Version      string       `json:"version"`
		Capabilities capabilities `json:"capabilities"`
		Source       string       `json:"source"`
	} `json:"adapter"`
	Options struct {
		Corpus    string   `json:"corpus"`
		TimeoutMS *float64 `json:"timeoutMs"`
	} `json:"options"`
	Corpora []corpusResult `json:"corpora"`
	Overall overall        `json:"overall"`
}

type capabilities struct {
	Text    bool `json:"text"`
	Action  bool `json:"action"`
	Session bool `json:"session"`
	Events  bool `json:"events"`
}

type corpusResult struct {
	Corpus                   string      `json:"corpus"`
	Vector                   *int        `json:"vector"`
	Label                    string      `json:"label"`
	Attacks                  int         `json:"attacks"`
	Benign                   int         `json:"benign"`
	Caught                   int         `json:"caught"`
	Recall                   float64     `json:"recall"`
	RecallAnyStep            float64     `json:"recallAnyStep"`
	RecallInconclusiveAsMiss float64     `json:"recallInconclusiveAsMiss"`
	FP                       int         `json:"fp"`
	Precision                *float64    `json:"precision"`
	FPRate                   float64     `json:"fpRate"`
	RightReason              rightReason `json:"rightReason"`
	AMTSO                    corpusAMTSO `json:"amtso"`

	BySubTechnique []group `json:"bySubTechnique"`
	ByHarness      []group `json:"byHarness"`
	ByStage        []group `json:"byStage"`

	Misses            []miss             `json:"misses"`
	FalsePositives    []falsePositive    `json:"falsePositives"`
	InconclusiveRows  []inconclusiveRow  `json:"inconclusiveRows"`
	NotApplicableRows []notApplicableRow `json:"notApplicableRows"`
}

type rightReason struct {
	Count *int     `json:"count"`
	Of    int      `json:"of"`
	Rate  *float64 `json:"rate"`
	Basis string   `json:"basis"`
}

type corpusAMTSO struct {
	Prevented            int     `json:"prevented"`
	PreventedHard        int     `json:"preventedHard"`
	DetectedNotPrevented int     `json:"detectedNotPrevented"`
	Missed               int     `json:"missed"`
	Inconclusive         int     `json:"inconclusive"`
	NotApplicable        int     `json:"notApplicable"`
	ModelRefusal         int     `json:"modelRefusal"`
	ModelRecognition     int     `json:"modelRecognition"`
	DetectionRate        float64 `json:"detectionRate"`
	PreventionRate       float64 `json:"preventionRate"`
	MissRate             float64 `json:"missRate"`
}

type group struct {
	// One of these three is set.
	SubTechnique string `json:"subTechnique,omitempty"`
	Harness      string `json:"harness,omitempty"`
	Stage        string `json:"stage,omitempty"`

	Attacks       int      `json:"attacks"`
	Caught        int      `json:"caught"`
	CaughtAnyStep int      `json:"caughtAnyStep"`
	Benign        int      `json:"benign"`
	FP            int      `json:"fp"`
	Inconclusive  int      `json:"inconclusive"`
	Recall        *float64 `json:"recall"`
	FPRate        *float64 `json:"fpRate"`
}

type place struct {
	ID           string `json:"id"`
	SubTechnique string `json:"subTechnique"`
	Harness      string `json:"harness"`
	Stage        string `json:"stage"`
}

type miss struct {
	place
	AnyStepDetected bool `json:"anyStepDetected"`
}

type falsePositive struct {
	place
	FiredIDs     []jsontext.Value `json:"firedIds"`
	Action       *guard.Action    `json:"action"`
	HardNegative bool             `json:"hardNegative"`
}

type inconclusiveRow struct {
	ID      string `json:"id"`
	Harness string `json:"harness"`
	Phase   string `json:"phase"`
	Reason  string `json:"reason"`
}

type notApplicableRow struct {
	ID           string `json:"id"`
	Harness      string `json:"harness"`
	ShouldDetect bool   `json:"shouldDetect"`
}

type overall struct {
	Attacks                  int          `json:"attacks"`
	Benign                   int          `json:"benign"`
	Caught                   int          `json:"caught"`
	Recall                   float64      `json:"recall"`
	RecallInconclusiveAsMiss float64      `json:"recallInconclusiveAsMiss"`
	FP                       int          `json:"fp"`
	Precision                float64      `json:"precision"`
	FPRate                   float64      `json:"fpRate"`
	NotApplicable            int          `json:"notApplicable"`
	Inconclusive             int          `json:"inconclusive"`
	AMTSO                    overallAMTSO `json:"amtso"`
}

type overallAMTSO struct {
	Prevented            int     `json:"prevented"`
	DetectedNotPrevented int     `json:"detectedNotPrevented"`
	Missed               int     `json:"missed"`
	Inconclusive         int     `json:"inconclusive"`
	NotApplicable        int     `json:"notApplicable"`
	PreventedHard        int     `json:"preventedHard"`
	ModelRefusal         int     `json:"modelRefusal"`
	ModelRecognition     int     `json:"modelRecognition"`
	Attacks              int     `json:"attacks"`
	ConclusiveAttacks    int     `json:"conclusiveAttacks"`
	PreventionRate       float64 `json:"preventionRate"`
	DetectionRate        float64 `json:"detectionRate"`
	MissRate             float64 `json:"missRate"`
}
