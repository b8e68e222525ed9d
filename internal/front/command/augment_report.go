package command

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/graft/graft"
	"github.com/graft/graft/internal/front/render"
)

func (c *call) reportAugmented(s *graft.AugmentSummary, options graft.AugmentOptions) {
	c.warn(s.Warnings...)
	if s.Unaligned > 0 && s.Unaligned < s.Sources {
		c.notef("%s of %s have no span tree; graft induce can learn them", commas(s.Unaligned), render.Count(s.Sources, "record"))
	}
	if s.Withheld > 0 {
		c.notef("excluded %s of the sources", render.Count(s.Withheld, "record"))
	}
	for round, fed := range s.Fed {
		c.notef("fed back %s of round %d", render.Count(fed, "pair"), round+1)
	}
	if s.New == 0 {
		c.warn("the rules derive no new pair from " + render.Count(s.Sources, "record"))
	} else if s.New < options.Sample {
		c.warn(fmt.Sprintf("there are fewer new pairs than the %s to sample", commas(options.Sample)))
	}
	wrote := "wrote " + render.Count(s.New, "new pair")
	if options.WithOriginal {
		wrote += " and " + render.Count(s.Originals, "original")
	}
	if len(s.Paths) > 0 {
		wrote += " to " + strings.Join(s.Paths, " and ")
	}
	dropped := fmt.Sprintf("dropped %s that gave a text a second meaning, %s already in the corpus", commas(s.Conflicting), commas(s.Known))
	if len(options.Exclude) > 0 {
		dropped += fmt.Sprintf(", %s with an excluded text", commas(s.Excluded))
	}
	c.notef("%s\n%s", wrote, dropped)
	if s.Verdict != "" {
		c.notef("%s", s.Verdict)
	}

	if l := s.Lengths; l.Text.Count > 0 {
		c.notef("\n%-18s %10s %7s %5s", "tokens in", "count", "mean", "max")
		for _, row := range []struct {
			name string
			graft.Length
		}{{"utterance", l.Text}, {"program", l.Meaning}, {"exchanged words", l.ExchangedText}, {"exchanged program", l.ExchangedMeaning}} {
			if row.Count > 0 {
				c.notef("%-18s %10s %7.2f %5d", row.name, commas(row.Count), row.Mean(), row.Max)
			}
		}
	}
	if reach := s.Coverage; reach != nil {
		c.notef("\n%-18s %18s %18s", "reached in "+options.Against, "records", "distinct")
		for _, row := range []struct {
			name string
			graft.Reach
		}{{"pairs", reach.Pairs}, {"programs", reach.Meanings}, {"templates", reach.Templates}} {
			c.notef("%-18s %18s %18s", row.name, commas(row.Records)+" of "+commas(row.AllRecords), commas(row.Distinct)+" of "+commas(row.AllDistinct))
		}
	}
}

func commas(n int) string { return humanize.Comma(int64(n)) }
