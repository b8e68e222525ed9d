// Command smatch times graft score on AMRs against smatch.py and the exact solver
// of Smatch++, and graft load against penman, as whole processes. See docs/measurements.md.
//
//	pip install smatch smatchpp mip penman
//	go run ./bench/smatch -data DIR [-python FILE] [-pairs N] [-peers LIST] [WORKLOAD...]
//
// The workload parsers is 1,500 pairs of about 35 triples, made by repeating the longer
// outputs of two real parsers. The workload bio is Bio AMR against damaged copies.
// The workload load reads The Little Prince and Bio AMR, as they are and ten times over.
package main

import (
	"context"
	"errors"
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
	python = flag.String("python", "python3", "the `interpreter` that has smatch, smatchpp and penman")
	limit  = flag.Int("pairs", 1500, "score at most this `number` of pairs")
	peers  = flag.String("peers", "smatch,smatchpp,penman", "the `list` of programs to compare with")
)

// A pair is a gold AMR and a predicted one, each on one line.
type pair struct{ gold, predicted string }

var workloads = map[string]func() ([]pair, error){"parsers": parserPairs, "bio": bioPairs}

func main() {
	log.SetFlags(0)
	flag.Parse()
	names := flag.Args()
	if len(names) == 0 {
		names = []string{"load", "parsers", "bio"}
	}
	if output, err := exec.Command("go", "build", "-o", filepath.Join(*work, "graft"), "github.com/graft/graft/cmd/graft").CombinedOutput(); err != nil {
		log.Fatalf("%v\n%s", err, output)
	}
	fmt.Println("workload\tsize\tprogram\tresult\twall s\tCPU s\twall ratio\tCPU ratio")
	for _, name := range names {
		if err := compare(name); err != nil {
			log.Fatalf("%s: %v", name, err)
		}
	}
}

// A contender is a command, with a pattern that finds its result in its output: the micro F1, or the number of graphs.
type contender struct {
	name, result string
	command      []string
}

func compare(workload string) error {
	if workload == "load" {
		return compareLoads()
	} else if workloads[workload] == nil {
		return fmt.Errorf("the workloads are load, parsers and bio")
	}
	pairs, err := workloads[workload]()
	if err != nil {
		return err
	}
	pairs = pairs[:min(len(pairs), *limit)]
	gold, predicted := filepath.Join(*work, workload+".gold.amr"), filepath.Join(*work, workload+".predicted.amr")
	if err := write(gold, pairs, func(p pair) string { return p.gold }); err != nil {
		return err
	}
	if err := write(predicted, pairs, func(p pair) string { return p.predicted }); err != nil {
		return err
	}
	return race(workload, fmt.Sprint(len(pairs), " pairs"), []contender{
		{"graft", `"micro_f1": ?([\d.]+)`, []string{filepath.Join(*work, "graft"), "score", gold, predicted, "--format", "jsonl"}},
		{"smatch", `F-score: ([\d.]+)`, []string{*python, "-m", "smatch", "--significant", "6", "-f", predicted, gold}},
		{"smatchpp", `F1\D+([\d.]+)`, []string{*python, "-m", "smatchpp", "-a", predicted, "-b", gold, "-solver", "ilp", "-graph_type", "generic", "-score_type", "micro", "--remove_duplicates"}},
	})
}

var longWord = regexp.MustCompile(`\b[a-z]{8,}\b`)

func compareLoads() error {
	file, store := filepath.Join(*work, "load.amr"), filepath.Join(*work, "load.db")
	for _, name := range []string{"prince.amr", "bio-dev-aligned.amr"} {
		text, err := os.ReadFile(filepath.Join(*data, "amr", name))
		if err != nil {
			return err
		}
		for _, copies := range []int{1, 10} {
			all := slices.Clone(text)
			for i := 1; i < copies; i++ { // each copy has long words of its own
				all = append(append(all, '\n'), longWord.ReplaceAll(text, []byte{'$', '{', '0', '}', byte('a' + i)})...)
			}
			if err := errors.Join(os.WriteFile(file, all, 0o666), os.RemoveAll(store)); err != nil {
				return err
			}
			err := race("load", fmt.Sprint(name, " × ", copies), []contender{
				{"graft", `([\d,]+) documents`, []string{filepath.Join(*work, "graft"), "load", "amr", file, "--db", store}},
				{"penman", `(\d+)\s*$`, []string{*python, "-c", "import penman, sys; print(len(penman.load(sys.argv[1])))", file}},
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// race prints the times of the contenders, and their ratios to those of the first.
func race(workload, size string, contenders []contender) error {
	var own measurement
	for i, s := range contenders {
		if i > 0 && !slices.Contains(strings.Split(*peers, ","), s.name) {
			continue
		}
		m, err := measure(s)
		if err != nil {
			return err
		}
		if i == 0 {
			own = m
		}
		fmt.Printf("%s\t%s\t%s\t%s\t%.3f\t%.3f\t%.0f\t%.0f\n", workload, size, s.name, m.result,
			m.wall.Seconds(), m.cpu.Seconds(), m.wall.Seconds()/own.wall.Seconds(), m.cpu.Seconds()/own.cpu.Seconds())
	}
	return nil
}

type measurement struct {
	wall, cpu time.Duration
	result    string
}

func measure(s contender) (measurement, error) {
	cmd, start := exec.Command(s.command[0], s.command[1:]...), time.Now()
	output, err := cmd.CombinedOutput()
	wall, result := time.Since(start), regexp.MustCompile(s.result).FindSubmatch(output)
	if err != nil {
		return measurement{}, fmt.Errorf("%s: %w\n%s", s.name, err, output)
	} else if result == nil {
		return measurement{}, fmt.Errorf("%s gave no result:\n%s", s.name, output)
	}
	return measurement{wall, cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), string(result[1])}, nil
}

func write(path string, pairs []pair, side func(pair) string) error {
	var text []byte
	for _, p := range pairs {
		text = append(append(text, side(p)...), "\n\n"...)
	}
	return os.WriteFile(path, text, 0o666)
}

var alignment = regexp.MustCompile(`~e\.[\d,]+`)

// read returns the AMRs of a file without their alignments, which smatch.py would take for parts of labels.
func read(name string) (amrs []string, err error) {
	corpus, _, err := format.Read(context.Background(), []format.Input{{Path: filepath.Join(*data, "amr", name)}}, format.ReadOptions{})
	if err != nil {
		return nil, err
	}
	for _, r := range corpus.Records {
		amrs = append(amrs, alignment.ReplaceAllString(r.Meaning, ""))
	}
	return amrs, nil
}

func parserPairs() (pairs []pair, err error) {
	const count, leastTriples = 1500, 24 // which makes the mean about 35
	gold, err := read("prince-200.gold.amr")
	if err != nil {
		return nil, err
	}
	for _, name := range []string{"prince-200.bart.amr", "prince-200.t5.amr"} {
		predicted, err := read(name)
		if err != nil {
			return nil, err
		}
		for i, text := range gold {
			if g, _ := lang.OfGraph(text).ParseGraph(text); smatch.TriplesOf(g).Len() >= leastTriples {
				pairs = append(pairs, pair{text, predicted[i]})
			}
		}
	}
	return slices.Repeat(pairs, count/len(pairs)+1)[:count], nil
}

func bioPairs() (pairs []pair, err error) {
	gold, err := read("bio-dev-aligned.amr")
	rng := rand.New(rand.NewPCG(1, 0))
	for _, text := range gold {
		pairs = append(pairs, pair{text, damage(rng, text)})
	}
	return pairs, err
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
