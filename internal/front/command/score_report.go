package command

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/graft/graft"
	"github.com/graft/graft/internal/front/render"
	"github.com/graft/graft/lang"
)

// A scoreReport lays out scores as tables.
type scoreReport struct {
	*graft.Scores
	// graphs is set for dependency trees too.
	graphs, dependencies bool
	// results has each parser's scores, for each value of the field called by if there is one.
	results []parserResult
	by      string
	// forPeople chooses several narrow tables and short figures. Programs get one wide table.
	forPeople bool
	places    int
}

type parserResult struct {
	*graft.ParserScore
	group string
}

func newScoreReport(scores *graft.Scores, by string, format render.Format) *scoreReport {
	r := &scoreReport{Scores: scores, graphs: lang.Named(scores.Notation).Shape == lang.Graph, by: by, places: 6}
	r.dependencies = scores.Parsers[0].UAS != nil
	groups := scores.Groups
	if by == "" {
		groups = []graft.GroupScore{{Parsers: scores.Parsers}}
	}
	for _, group := range groups {
		for k := range group.Parsers {
			r.results = append(r.results, parserResult{&group.Parsers[k], group.Value})
		}
	}
	if format == render.Aligned || format == render.Markdown || format == render.LaTeX {
		r.forPeople = true
		r.places = 4
	}
	return r
}

// A sheet is a table whose cells come with the names of their columns. Every row has the same.
type sheet struct {
	*render.Plain
	columns []string
	row     []render.Cell
}

func (s *sheet) put(column string, cell render.Cell) {
	s.columns = append(s.columns, column)
	s.row = append(s.row, cell)
}

func (s *sheet) endRow() {
	if s.Plain == nil {
		s.Plain = newScoreTable(s.columns)
	}
	s.Add(s.row...)
	s.columns, s.row = nil, nil
}

// newScoreTable renames the first column if it is a field of the user's that has the name of another column.
func newScoreTable(columns []string) *render.Plain {
	if slices.Contains(columns[1:], columns[0]) {
		columns[0] = "by_" + columns[0]
	}
	return render.NewPlain(columns...)
}

// startRow begins a row with what tells results apart: the value of the field
// by which they are divided, and the prediction if there are several.
func (r *scoreReport) startRow(s *sheet, p parserResult) {
	if r.by != "" {
		s.put(r.by, render.Text(p.group))
	}
	if len(r.Parsers) > 1 {
		s.put("prediction", render.Text(p.Name))
	}
}

func (r *scoreReport) figure(f float64) render.Cell { return render.Float(f, r.places) }

// bounds never shows a figure that is not proved as one number.
func (r *scoreReport) bounds(b graft.Bounds) render.Cell {
	if b.Exact() || math.IsNaN(b.Low) {
		return r.figure(b.Low)
	}
	scale := math.Pow10(r.places)
	return render.Text(fmt.Sprintf("%.*f..%.*f", r.places, math.Floor(b.Low*scale)/scale, r.places, math.Ceil(b.High*scale)/scale))
}

func countCell(low, high int) render.Cell {
	if low == high {
		return render.Int(low)
	}
	return render.Text(fmt.Sprintf("%d..%d", low, high))
}

// A section puts some columns of a parser's row in the summary.
type section func(*sheet, *graft.ParserScore)

// layout returns the sections of each table of the summary.
func (r *scoreReport) layout() [][]section {
	sections := []section{r.putScore}
	if r.Parsers[0].Denotation != nil {
		sections = append(sections, r.putMeasure("denotation", func(p *graft.ParserScore) *graft.Estimate { return p.Denotation }))
	}
	equivalent := r.putMeasure("equivalent", func(p *graft.ParserScore) *graft.Estimate { return p.Equivalent })
	subtrees := r.putMeasure("subtree_f1", func(p *graft.ParserScore) *graft.Estimate { return p.SubtreeF1 })
	switch {
	case r.dependencies:
		uas := r.putMeasure("uas", func(p *graft.ParserScore) *graft.Estimate { return p.UAS })
		sections = append(sections, uas, r.putIllFormed, r.putTagging)
	case r.graphs && len(r.Parsers[0].Kinds) == 0:
		sections = append(sections, r.putAverages, r.putIllFormed)
	case r.graphs:
		sections = append(sections, r.putAverages, r.putIllFormed, r.putKinds)
	case !r.forPeople:
		sections = append(sections, r.putIllFormed, equivalent, subtrees)
	case r.by != "":
		return [][]section{{r.putScore, r.putTreeMeans}}
	default:
		sections = append(sections, equivalent, subtrees, r.putIllFormed)
	}
	if r.forPeople {
		return slices.Collect(slices.Chunk(sections, 1))
	}
	return [][]section{sections}
}

func (r *scoreReport) summary() (summary []Table) {
	for _, table := range r.layout() {
		var s sheet
		for _, p := range r.results {
			r.startRow(&s, p)
			if len(r.Parsers) == 1 && (r.by == "" || !r.forPeople) {
				s.put("prediction", render.Text(p.Name))
			}
			for _, put := range table {
				put(&s, p.ParserScore)
			}
			s.endRow()
		}
		summary = append(summary, Table{Cells: s.Plain})
	}
	return summary
}

func (r *scoreReport) putScore(s *sheet, p *graft.ParserScore) {
	s.put("pairs", render.Int(len(p.Pairs)))
	switch {
	case r.dependencies:
		r.putEstimate(s, "las", "", p.Score)
	case r.Micro:
		r.putEstimate(s, "micro_f1", "", p.Score)
	case r.graphs:
		r.putEstimate(s, "smatch", "", p.Score)
	default:
		r.putEstimate(s, "exact_match", "", p.Score)
	}
}

// putMeasure returns the section for an estimate other than the main one.
func (r *scoreReport) putMeasure(name string, of func(*graft.ParserScore) *graft.Estimate) section {
	prefix := name + "_"
	if r.forPeople {
		prefix = ""
	}
	return func(s *sheet, p *graft.ParserScore) { r.putEstimate(s, name, prefix, *of(p)) }
}

// putTreeMeans leaves out the intervals, so that the groups of a field fit in one table.
func (r *scoreReport) putTreeMeans(s *sheet, p *graft.ParserScore) {
	if p.Denotation != nil {
		s.put("denotation", r.bounds(p.Denotation.Bounds))
	}
	s.put("equivalent", r.bounds(p.Equivalent.Bounds))
	s.put("subtree_f1", r.bounds(p.SubtreeF1.Bounds))
	s.put("ill_formed", render.Int(p.IllFormed))
}

func (r *scoreReport) putEstimate(s *sheet, name, prefix string, e graft.Estimate) {
	s.put(name, r.bounds(e.Bounds))
	s.put(prefix+"ci_low", r.figure(e.Interval.Low))
	s.put(prefix+"ci_high", r.figure(e.Interval.High))
	if len(r.Parsers) > 1 {
		s.put(prefix+"gain", r.figure(e.Gain))
		s.put(prefix+"p", r.figure(e.P))
	}
}

func (r *scoreReport) putAverages(s *sheet, p *graft.ParserScore) {
	if !r.Micro {
		s.put("precision", r.bounds(p.Precision))
		s.put("recall", r.bounds(p.Recall))
	}
	s.put("micro_p", r.bounds(p.Total.Precision()))
	s.put("micro_r", r.bounds(p.Total.Recall()))
	if r.Micro {
		s.put("macro_f1", r.bounds(p.F1))
	} else {
		s.put("micro_f1", r.bounds(p.Total.F1()))
	}
	if !r.forPeople {
		s.put("matched", countCell(p.Total.Matched, p.Total.AtMost))
		s.put("predicted", render.Int(p.Total.Predicted))
		s.put("gold", render.Int(p.Total.Gold))
		s.put("unproved", render.Int(p.Unproved))
	}
}

func (r *scoreReport) putIllFormed(s *sheet, p *graft.ParserScore) {
	s.put("ill_formed", render.Int(p.IllFormed))
	s.put("ill_formed_rate", r.figure(float64(p.IllFormed)/float64(len(p.Pairs))))
	for _, reason := range r.Reasons() {
		occurs := func(p graft.ParserScore) bool { return p.Reasons[reason] > 0 }
		if !r.forPeople || slices.ContainsFunc(r.Parsers, occurs) {
			s.put(reason, render.Int(p.Reasons[reason]))
		}
	}
}

func (r *scoreReport) putKinds(s *sheet, p *graft.ParserScore) {
	for _, kind := range p.Kinds {
		s.put(kind.Name, r.bounds(kind.Bounds()))
	}
}

// putTagging leaves out the first kind of a dependency tree, which is UAS again.
func (r *scoreReport) putTagging(s *sheet, p *graft.ParserScore) {
	s.put("words", render.Int(p.Total.Gold))
	r.putKinds(s, &graft.ParserScore{Kinds: p.Kinds[1:]})
}

// newTable returns a table that has its header even if it gets no rows. The columns follow those of startRow.
func (r *scoreReport) newTable(columns ...string) *render.Plain {
	var s sheet
	r.startRow(&s, parserResult{ParserScore: &r.Parsers[0]})
	return newScoreTable(append(s.columns, columns...))
}

// add appends a row to a table made with [scoreReport.newTable].
func (r *scoreReport) add(t *render.Plain, parser parserResult, cells ...render.Cell) {
	var s sheet
	r.startRow(&s, parser)
	t.Add(append(s.row, cells...)...)
}

func (r *scoreReport) pairs() render.Table {
	var s sheet
	for _, parser := range r.results {
		for i := range parser.Pairs {
			p := &parser.Pairs[i]
			r.startRow(&s, parser)
			s.put("line", render.Int(p.Number))
			switch {
			case r.dependencies:
				s.put("words", render.Int(p.Gold))
				s.put("ill_formed", render.Text(p.IllFormed))
				s.put("las", r.bounds(p.F1()))
				s.put("uas", r.figure(p.Kinds[0].F1()))
			case r.graphs:
				s.put("matched", countCell(p.Matched, p.AtMost))
				s.put("predicted", render.Int(p.Predicted))
				s.put("gold", render.Int(p.Gold))
				s.put("ill_formed", render.Text(p.IllFormed))
				s.put("f1", r.bounds(p.F1()))
			default:
				s.put("exact_match", render.Int(p.Matched))
				if parser.Denotation != nil {
					s.put("denotation", render.Float(p.Denotation().Low, 0))
				}
				s.put("ill_formed", render.Text(p.IllFormed))
			}
			s.put("id", render.Text(p.ID))
			s.put("text", render.Text(p.Text))
			if !r.graphs {
				s.put("equivalent", countCell(int(p.Equivalent.Low), int(p.Equivalent.High)))
				s.put("subtree_f1", r.bounds(p.SubtreeF1))
			}
			s.endRow()
		}
	}
	return s.Plain
}

func (r *scoreReport) errors() render.Table {
	t := r.newTable("line", "id", "class", "expected", "found", "text")
	for _, parser := range r.results {
		for _, e := range parser.Errors {
			r.add(t, parser, render.Int(e.Pair.Number), render.Text(e.Pair.ID),
				render.Text(e.Class), render.Text(e.Expected), render.Text(e.Found), render.Text(e.Pair.Text))
		}
	}
	return t
}

// classes has a row for each class with its first example. People get a second example beneath.
func (r *scoreReport) classes() render.Table {
	t := r.newTable("class", "errors", "share", "pairs", "example")
	for _, parser := range r.results {
		for _, class := range parser.Classes() {
			figures := []render.Cell{render.Text(class.Name), render.Int(len(class.Errors)), r.figure(class.Share), render.Int(class.Pairs)}
			for i, e := range class.Errors {
				r.add(t, parser, append(figures, render.Text(e.Pair.ID+": "+e.Expected+" → "+e.Found))...)
				if i == 1 || !r.forPeople {
					break
				}
				figures = make([]render.Cell, len(figures))
			}
		}
	}
	return t
}

func (r *scoreReport) diffs(withErrors bool) (diffs []Table) {
	for _, parser := range r.Parsers {
		for _, p := range parser.Pairs {
			t := render.NewPlain("gold", "predicted", "difference")
			for _, line := range p.Diff {
				difference := strings.Join(line.Unmatched, ", ")
				if line.Gold == "" {
					difference = "extra"
				} else if line.Predicted == "" {
					difference = "missing"
				}
				t.Add(render.Text(line.Gold), render.Text(line.Predicted), render.Text(difference))
			}
			diffs = append(diffs, Table{Cells: t, Heading: r.describe(parser.Name, &p)})
		}
	}
	if withErrors {
		diffs = append(diffs, Table{Cells: r.errors()})
	}
	return diffs
}

func (r *scoreReport) describe(parser string, p *graft.PairScore) string {
	heading := strings.TrimSpace(p.ID+" "+p.Text) + " (" + parser
	switch {
	case p.IllFormed != "":
		heading += ", ill-formed: " + p.IllFormed
	case !r.graphs && p.Matched == 0 && p.Equivalent.Low == 1:
		heading += ", equivalent"
	case r.dependencies:
		heading += fmt.Sprintf(", LAS %.*f", r.places, p.F1().Low)
	case r.graphs && p.F1().Exact():
		heading += fmt.Sprintf(", Smatch %.*f", r.places, p.F1().Low)
	}
	return heading + ")"
}
