// Command smatch times graft score on AMRs against smatch.py and the exact solver
// of Smatch++, as whole processes. See docs/measurements.md.
//
//	pip install smatch smatchpp mip
//	go run ./bench/smatch -data DIR [-python FILE] [-peers LIST] [WORKLOAD...]
//
// The workload parsers is 1,500 pairs of about 35 triples, made by repeating the longer
// outputs of two real parsers. The workload bio is Bio AMR against damaged copies.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/graft/graft/builtins/smatch"
	"github.com/graft/graft/corpora/format"
	"github.com/graft/graft/lang"
)

var (
	data   = flag.String("data", os.Getenv("GRAFT_DATA"), "the `folder` that holds amr")
	work   = flag.String("work", "bench/work/smatch", "the `folder` for graft and the files that it scores")
	python = flag.String("python", "python3", "the `interpreter` that has smatch and smatchpp")
	peers  = flag.String("peers", "smatch,smatchpp", "the `list` of programs to compare with")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	names := flag.Args()
	if len(names) == 0 {
		names = []string{"parsers", "bio"}
	}
	graft := filepath.Join(*work, "graft")
	run("go", "build", "-o", graft, "github.com/graft/graft/cmd/graft")
	fmt.Println("workload\tpairs\tprogram\tresult\twall s\tCPU s\twall ratio\tCPU ratio")
	for _, name := range names {
		switch name {
		case "parsers":
			compareScores(graft, name, parserPairs())
		case "bio":
			compareScores(graft, name, bioPairs())
		default:
			log.Fatalf("%s: the workloads are parsers and bio", name)
		}
	}
}

// check ends the program at an error, since a benchmark cannot go on after one.
func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// A pair is a gold AMR and a predicted one, each on one line.
type pair struct{ gold, predicted string }

// A contender is a command, with a pattern that finds the micro F1 in its output.
type contender struct {
	name, result string
	command      []string
}

// compareScores prints the time that each program takes to score the pairs, and its ratio to graft's.
func compareScores(graft, workload string, pairs []pair) {
	gold := write(workload+".gold.amr", pairs, func(p pair) string { return p.gold })
	predicted := write(workload+".predicted.amr", pairs, func(p pair) string { return p.predicted })
	exactly := strings.Fields("-solver ilp -graph_type generic -score_type micro --remove_duplicates")
	contenders := []contender{
		{"graft", `"micro_f1": ?([\d.]+)`, []string{graft, "score", gold, predicted, "--format", "jsonl"}},
		{"smatch", `F-score: ([\d.]+)`, []string{*python, "-m", "smatch", "--significant", "6", "-f", predicted, gold}},
		{"smatchpp", `F1\D+([\d.]+)`, append([]string{*python, "-m", "smatchpp", "-a", predicted, "-b", gold}, exactly...)},
	}
	var own measurement
	for i, c := range contenders {
		if i > 0 && !slices.Contains(strings.Split(*peers, ","), c.name) {
			continue
		}
		m := run(c.command...)
		result := regexp.MustCompile(c.result).FindStringSubmatch(m.output)
		if result == nil {
			log.Fatalf("%s gave no result:\n%s", c.name, m.output)
		}
		if i == 0 {
			own = m
		}
		fmt.Printf("%s\t%d\t%s\t%s\t%.3f\t%.3f\t%.0f\t%.0f\n", workload, len(pairs), c.name, result[1], m.wall, m.cpu, m.wall/own.wall, m.cpu/own.cpu)
	}
}

type measurement struct {
	wall, cpu float64 // in seconds
	output    string
}

func run(command ...string) measurement {
	cmd := exec.Command(command[0], command[1:]...)
	start := time.Now()
	output, err := cmd.CombinedOutput()
	if err != nil {
		log.Fatalf("%s: %v\n%s", cmd, err, output)
	}
	cpu := cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	return measurement{time.Since(start).Seconds(), cpu.Seconds(), string(output)}
}

// write puts one side of the pairs in a file, and returns its path.
func write(name string, pairs []pair, side func(pair) string) string {
	var text []byte
	for _, p := range pairs {
		text = append(text, side(p)+"\n\n"...)
	}
	path := filepath.Join(*work, name)
	check(os.WriteFile(path, text, 0o666))
	return path
}

var alignment = regexp.MustCompile(`~e\.[\d,]+`)

// read returns the AMRs of a file without their alignments, which smatch.py would take for parts of labels.
func read(name string) (amrs []string) {
	corpus, _, err := format.Read(context.Background(), []format.Input{{Path: filepath.Join(*data, "amr", name)}}, format.ReadOptions{})
	check(err)
	for _, r := range corpus.Records {
		amrs = append(amrs, alignment.ReplaceAllString(r.Meaning, ""))
	}
	return amrs
}

func parserPairs() (pairs []pair) {
	const count, leastTriples = 1500, 24 // which makes the mean about 35
	gold := read("prince-200.gold.amr")
	for _, name := range []string{"prince-200.bart.amr", "prince-200.t5.amr"} {
		predicted := read(name)
		for i, text := range gold {
			g, _ := lang.OfGraph(text).ParseGraph(text)
			if smatch.TriplesOf(g).Len() >= leastTriples {
				pairs = append(pairs, pair{text, predicted[i]})
			}
		}
	}
	return slices.Repeat(pairs, count/len(pairs)+1)[:count]
}

func bioPairs() (pairs []pair) {
	gold := read("bio-dev-aligned.amr")
	rng := rand.New(rand.NewPCG(1, 0))
	for _, text := range gold {
		pairs = append(pairs, pair{text, damage(rng, text)})
	}
	return pairs
}

// damage replaces a sixth of the concepts and of the roles by others of the same
// graph, and removes a third of the concepts and constants that stand alone at the end of an edge.
func damage(rng *rand.Rand, amr string) string {
	for _, pattern := range []*regexp.Regexp{concept, role} {
		all := pattern.FindAllString(amr, -1)
		amr = pattern.ReplaceAllStringFunc(amr, func(old string) string {
			if rng.IntN(6) == 0 {
				return all[rng.IntN(len(all))]
			}
			return old
		})
	}
	return leaf.ReplaceAllStringFunc(amr, func(old string) string {
		if rng.IntN(3) == 0 {
			return ""
		}
		return old
	})
}

var (
	concept = regexp.MustCompile(` / [\w-]+`)
	role    = regexp.MustCompile(` :[\w-]+ `)
	leaf    = regexp.MustCompile(` :[\w-]+ (\(\w+ / [\w-]+\)|"[^"]*")`)
)
