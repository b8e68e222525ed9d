package builtins_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/graft/graft"
	"github.com/graft/graft/internal/base/testenv"
)

func TestGeoQueryDenotations(t *testing.T) {
	dir := filepath.Join(testenv.Data(t), "geoquery")
	table, err := os.ReadFile(filepath.Join(dir, "denotations.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	var classic strings.Builder
	for _, line := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		fields := strings.Split(line, "\t")
		fmt.Fprintf(&classic, "classic(%q, %s).\n", fields[0], fields[2])
	}
	program, err := graft.Compile(graft.RuleFile("testdata/geoquery/differences.dl"), graft.RuleFile("geoquery"),
		graft.RuleFile(filepath.Join(dir, "geobase.pl")), graft.RuleText("classic", classic.String()))
	if err != nil {
		t.Fatal(err)
	}
	db := graft.Memory()
	if _, err := db.Load(t.Context(), "geo", []graft.Input{{Path: filepath.Join(dir, "raw/geoFunql-en.corpus")}}, graft.LoadOptions{}); err != nil {
		t.Fatal(err)
	}
	session, err := db.Session(t.Context(), program)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()

	// Each goal has two columns.
	for goal, want := range map[string]map[string]string{
		`meaning(D, _M), N = count { A : denotation(_M, A) } select N, count(D)`: {"1": "880"},
		`doc(_D, _, Id), meaning(_D, M), not well_typed(M)`:                      {"739": "answer(state(loc_1(capital(highest(place(all))))))"},
		`differs(Id), not reason(Id, _), classic(Id, Answer)`:                    {},
		`reason(Id, Reason) select Reason, count(Id)`: {
			"most or fewest counts the wrong side of a relation": "31",
			"a tie has one winner":                               "13",
			"a capital with no city fact is nowhere":             "28",
			"there are no lakes":                                 "6",
			"the country has no people, area or rivers":          "7",
			"city keeps one of several namesakes":                "7",
			"a mountain is any place":                            "1",
			"nothing is at a given elevation":                    "1",
		},
	} {
		query, err := program.Prepare(goal)
		if err != nil {
			t.Fatal(err)
		}
		rows, err := session.Run(t.Context(), query)
		if err != nil {
			t.Fatal(err)
		}
		got := map[string]string{}
		for row := range rows.All() {
			got[row[0].String()] = row[1].String()
		}
		if !maps.Equal(got, want) {
			t.Errorf("%s:\n got %q\nwant %q", goal, got, want)
		}
	}
}
