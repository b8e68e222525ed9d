package graft_test

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/graft/graft"
	"github.com/graft/graft/internal/base/testenv"
)

// trainingStore loads some real files as the one corpus train.
func trainingStore(t *testing.T, options graft.ReadOptions, paths ...string) *graft.DB {
	t.Helper()
	var inputs []graft.Input
	for _, path := range paths {
		inputs = append(inputs, graft.Input{Path: filepath.Join(testenv.Data(t), path)})
	}
	db := graft.Memory()
	if _, err := db.Load(t.Context(), "train", inputs, graft.LoadOptions{ReadOptions: options}); err != nil {
		t.Fatal(err)
	}
	return db
}

func TestRecombinedTreesKeepTheirWordsAndCapitals(t *testing.T) {
	t.Parallel()
	db := trainingStore(t, graft.ReadOptions{TextKey: "cs_query", MeaningKey: "cs_parse"}, "top/hinglish-train.tsv")
	bracket := regexp.MustCompile(`\[\S+|\]`)
	for text, tree := range recombined(t, db, 3000) {
		if !slices.Equal(strings.Fields(bracket.ReplaceAllString(tree, "")), strings.Fields(text)) {
			t.Errorf("%q is not the text of %s", text, tree)
		}
	}
}

func TestRecombineInventsNoTag(t *testing.T) {
	t.Parallel()
	tag := regexp.MustCompile(`keyval ?\( ?'([^']*)' ?, ?'([^']*)'`)
	known := map[[2]string]bool{}
	for _, program := range dataLines(t, "nlmaps/train.mrl") {
		for _, found := range tag.FindAllStringSubmatch(program, -1) {
			known[[2]string(found[1:])] = true
		}
	}
	tags := 0
	for text, program := range recombined(t, trainingStore(t, graft.ReadOptions{}, "nlmaps/train.en", "nlmaps/train.mrl"), 3000) {
		for _, found := range tag.FindAllStringSubmatch(program, -1) {
			tags++
			if found[1] != "name" && !known[[2]string(found[1:])] {
				t.Errorf("%q has the new tag %s=%s", text, found[1], found[2])
			}
		}
	}
	if tags < 3000 {
		t.Errorf("only %d tags were checked", tags)
	}
}

func TestNewProgramsNameOnlyThePeopleOfTheirTexts(t *testing.T) {
	t.Parallel()
	db := trainingStore(t, graft.ReadOptions{}, "lispress/smcalflow-cs-valid.src", "lispress/smcalflow-cs-valid.tgt")
	if _, err := db.Induce(t.Context(), "train", graft.InduceOptions{}); err != nil {
		t.Fatal(err)
	}
	person := regexp.MustCompile(`personname\.apply "(\pL+)`)
	for _, method := range []string{"recombine", "subs"} {
		lines, _ := augmentedLines(t, db, method, graft.AugmentOptions{Sample: 3000})
		names := 0
		for _, line := range lines {
			text, program, _ := strings.Cut(strings.ToLower(line), "\t")
			for _, found := range person.FindAllStringSubmatch(program, -1) {
				names++
				if !strings.Contains(text, found[1]) {
					t.Errorf("%s: %q does not name %s", method, text, found[1])
				}
			}
		}
		if names < 500 {
			t.Errorf("%s: only %d names were checked", method, names)
		}
	}
}

// In training, "right" follows no verb directly but "turn".
func TestRecombineFillsSCANsRightSplit(t *testing.T) {
	t.Parallel()
	unseen := regexp.MustCompile(`(walk|look|run|jump) right`)
	wanted := 0
	for command, program := range recombined(t, realStore(t, "train", "scan/train_right.json"), 1000) {
		// Each word is a functor. A command may repeat more than SCAN's do, as "walk twice twice" does.
		functors := regexp.MustCompile(`\pL{2,}`).FindAllString(program, -1)
		if !slices.Equal(slices.Sorted(slices.Values(functors)), slices.Sorted(strings.FieldsSeq(command))) {
			t.Errorf("%q has other words than %s", command, program)
		}
		if unseen.MatchString(command) {
			wanted++
		}
	}
	if wanted < 300 {
		t.Errorf("only %d of 1,000 commands have the unseen construction", wanted)
	}
}
