package server

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http/httputil"
	"slices"
	"strconv"
	"strings"

	"github.com/graft/graft"
	"github.com/graft/graft/internal/front/command"
	"github.com/graft/graft/internal/front/render"
)

// A request is all that a browser can say. Each action reads the fields that it needs.
type request struct {
	// Goal is a query. If it is empty, the ?- queries of the rules are asked.
	Goal string `json:"goal"`
	// Rules is the text of a rule file, and Shipped names a shipped one to read before it.
	Rules   string `json:"rules"`
	Shipped string `json:"shipped"`
	// Parameters gives values to those of the rules, as NAME=VALUE with spaces between.
	Parameters string `json:"parameters"`
	// In names the corpora to look in, or is empty for all.
	In []string `json:"in"`
	// Page counts from 0.
	Page   uint32        `json:"page"`
	Format render.Format `json:"format"`
	// Text is a word or phrase to make offers for, or a topic or title in the cookbook.
	Text string `json:"text"`
	// The reference is to a document, and Node is the number of one of its nodes.
	reference
	Node int `json:"node"`
	// The pairing is that of a comparison, and Class narrows it to a class of error.
	pairing
	Class string `json:"class"`
}

// A job is what the server hands to a worker.
type job struct {
	Config
	Action  string
	Request request
	// extra has rules of the page's own, which a goal sees beside the user's.
	extra []graft.Source
}

// An action writes the reply to a job.
type action func(job, context.Context, io.Writer) error

// actions has everything that a browser can ask for. None of them writes anything but its reply.
var actions = map[string]action{
	"catalogue":  inJSON(job.catalogue),
	"predicates": inJSON(job.predicates),
	"answer":     inJSON(job.answer),
	"why":        inJSON(job.why),
	"document":   inJSON(job.document),
	"questions":  inJSON(job.questions),
	"offers":     inJSON(job.offers),
	"pairings":   inJSON(job.pairings),
	"comparison": inJSON(job.comparison),
	"pair":       inJSON(job.pair),
	"site":       inJSON(job.site),
	"download":   job.download,
}

func inJSON[Reply any](compute func(job, context.Context) (Reply, error)) action {
	return func(j job, ctx context.Context, w io.Writer) error {
		reply, err := compute(j, ctx)
		if err != nil {
			return err
		}
		return json.NewEncoder(w).Encode(reply)
	}
}

// Work does each job that a server writes to stdin. It writes the reply in HTTP's chunks, and then a line
// of JSON with the failure or null. It gives up when stdin ends, which means that the server has died.
func Work(ctx context.Context, stdin io.Reader, stdout io.Writer) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	jobs := make(chan job)
	go func() {
		defer close(jobs)
		defer cancel()
		for decoder := json.NewDecoder(stdin); ; {
			var j job
			if decoder.Decode(&j) != nil {
				return
			}
			jobs <- j
		}
	}()
	out := bufio.NewWriter(stdout)
	for j := range jobs {
		var failed *failure
		chunks := httputil.NewChunkedWriter(out)
		if err := actions[j.Action](j, ctx, limited(chunks)); err != nil {
			failed = failureOf(err)
		}
		if err := errors.Join(chunks.Close(), json.NewEncoder(out).Encode(failed), out.Flush()); err != nil {
			return err
		}
	}
	return nil
}

// limited returns a writer that takes at most maxReply bytes.
func limited(w io.Writer) io.Writer {
	written := 0
	return render.Gate{To: w, Check: func(size int) error {
		written += size
		if written > maxReply {
			return fmt.Errorf("the result is larger than %d MiB: add a limit, or write it to a file with graft query", maxReply>>20)
		}
		return nil
	}}
}

// rulesName is what messages and derivations call the user's rules. It is the label of their box.
const rulesName = "Rules"

// env returns what the job's commands run in. As in a shell, the samples stand in for a missing store.
func (j job) env() command.Env {
	sources := append([]graft.Source{graft.NoFiles()}, j.extra...)
	// A program with a predicate in Go is compiled and planned anew for each request, so only a goal that needs one gets it.
	if strings.Contains(j.Request.Goal+j.Request.Rules, "shown_as") {
		sources = append(sources, shownAs)
	}
	return command.Env{
		Store: j.Store, UseSamples: j.UseSamples,
		Shell:   &command.Shell{},
		Texts:   map[string][]byte{rulesName: []byte(j.Request.Rules)},
		Sources: sources,
	}
}

// program compiles the job's rules, as its commands do.
func (j job) program() (*graft.Program, error) {
	sources := j.env().Sources
	if j.Request.Shipped != "" {
		sources = append(sources, graft.RuleFile(j.Request.Shipped))
	}
	return graft.Compile(append(sources, graft.RuleText(rulesName, j.Request.Rules))...)
}

// run runs a command on the job's rules and corpora, and calls read with its report.
func (j job) run(ctx context.Context, name, argument string, read func(*command.Report) error) error {
	form := command.Named(name).New()
	errs := []error{form.SetArguments(argument), form.Lookup("max-memory").Set(strconv.FormatInt(j.MaxMemory, 10))}
	if j.Request.Shipped != "" {
		errs = append(errs, form.Lookup("rules").Set(j.Request.Shipped))
	}
	if name != "run" {
		errs = append(errs, form.Lookup("rules").Set(rulesName))
	}
	for _, parameter := range strings.Fields(j.Request.Parameters) {
		if form.Lookup("set").Set(parameter) != nil {
			errs = append(errs, fmt.Errorf("write each of the Parameters as NAME=VALUE, and not as %s", parameter))
		}
	}
	for _, corpus := range j.Request.In {
		errs = append(errs, form.Lookup("in").Set(corpus))
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	report, err := form.Run(ctx, j.env())
	if err == nil {
		err = read(report)
	}
	return cmp.Or(err, report.Close())
}

// eachTable calls visit with each answer to the job's goal, or else to the queries of its rules.
func (j job) eachTable(ctx context.Context, visit func(command.Table) error) error {
	name, argument := "query", j.Request.Goal
	if strings.TrimSpace(argument) == "" {
		name, argument = "run", rulesName
	}
	return j.run(ctx, name, argument, func(report *command.Report) error { return report.EachTable(visit) })
}

func (j job) why(ctx context.Context) (derivation string, err error) {
	err = j.run(ctx, "why", j.Request.Goal, func(report *command.Report) error {
		lines := slices.DeleteFunc(slices.Collect(strings.Lines(report.Text)), isHold)
		derivation = cmp.Or(strings.Join(lines, ""), report.Text)
		return nil
	})
	return derivation, err
}
