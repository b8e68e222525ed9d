package sql_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/graft/graft/lang/sql"
	"github.com/graft/graft/lang/tree"
)

func show(t *tree.Term) string {
	if t.Kind != tree.Compound {
		return t.Name
	}
	var args []string
	for _, arg := range t.Args {
		args = append(args, show(arg))
	}
	return t.Name + "(" + strings.Join(args, " ") + ")"
}

func TestTrees(t *testing.T) {
	for src, want := range map[string]string{
		`select s.name from singer s -- all`:         `query(select(column(name s)) from(as(table(singer) s)))`,
		`SELECT a AND (b OR c) AND NOT d > = - 1;`:   `query(select(and(column(a) or(column(b) column(c)) not(>=(column(d) -1)))))`,
		`SELECT 1 - 2 - 3 * 4`:                       `query(select(-(-(1 2) *(3 4))))`,
		`SELECT 1 BETWEEN 2 AND 3 + 4 AND 5`:         `query(select(and(between(1 2 +(3 4)) 5)))`,
		`SELECT "a b" = "c", COUNT(DISTINCT end)`:    `query(select(=(column("a b") "c") count(distinct(column(end)))))`,
		`SELECT 1 UNION SELECT 2 ORDER BY 1 LIMIT 3`: `query(union(query(select(1)) query(select(2))) order_by(1) limit(3))`,
	} {
		got, err := sql.Parse(src)
		if err != nil {
			t.Errorf("%s: %v", src, err)
		} else if show(got) != want {
			t.Errorf("%s is %s, want %s", src, show(got), want)
		}
	}
}

func TestQueriesPrintAsTheyCame(t *testing.T) {
	for _, src := range []string{
		`SELECT DISTINCT a, t.*, COUNT(*) AS n FROM t, main.u AS v LEFT OUTER JOIN w ON v.a = w.a JOIN x USING (a, b) GROUP BY a, b HAVING n > 1`,
		`select count ( * ) from t where a not in ( select b from u ) order by a desc nulls last , b limit 1 , 2`,
		`SELECT MAX( c.a ) FROM c WHERE ( c.a = "x" ) AND c.b >= ALL ( SELECT 1 ) ;`,
		`WITH RECURSIVE c (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c), d AS (SELECT 2) SELECT n FROM c LIMIT 5 OFFSET 2`,
		`(SELECT a FROM t LIMIT 1) EXCEPT (SELECT a FROM (SELECT a FROM u) AS v) ORDER BY a`,
		`(SELECT a FROM t)`,
		`SELECT ALL t.18_49 FROM 1-10015132-11 NATURAL LEFT JOIN u`,
		"SELECT CAST(`a b` AS decimal(10, 2)) * 1.5e3 / [c d], 18_49_share, - -a, a - (b - c), (a + b) :: int FROM cast",
		`SELECT CASE a WHEN 1 THEN 'it''s' ELSE NULL END, CASE WHEN a IS NOT NULL THEN -1 END, NOW(), TABLE(a), DATE(a), LEFT(a, 1) FROM t`,
		`SELECT RANK() OVER (), SUM(a) FILTER (WHERE a > 0) OVER (PARTITION BY b, c ORDER BY d ASC rows between 1 preceding and current row) FROM t`,
		`SELECT GROUP_CONCAT(DISTINCT a ORDER BY a SEPARATOR ','), EXTRACT(year FROM date '2020-01-01' + INTERVAL 1 day), INTERVAL '1 day'`,
		`SELECT a FROM (t JOIN u ON t.a = u.a) WHERE NOT EXISTS (SELECT 1) OR a NOT LIKE '%!_' ESCAPE '!' OR (a, b) IN ((1, 2)) OR a IN ("x")`,
		`SELECT a COLLATE nocase FROM t WHERE a NOT BETWEEN ? AND :top AND (a OR b) AND (a AND b) AND order = t.from`,
	} {
		term, err := sql.Parse(src)
		if err != nil {
			t.Errorf("%s: %v", src, err)
			continue
		}
		style := sql.DetectStyle(slices.Values([]string{src}))
		if got := string(sql.Append(nil, &style, term)); got != src {
			t.Errorf("printed %s\nwant    %s", got, src)
		}
		if !sql.Opens(src) {
			t.Errorf("%s does not open as a query", src)
		}
	}
}

func TestErrors(t *testing.T) {
	for src, want := range map[string]string{
		"":                                     "the query is empty",
		"SELECT a FROM":                        "column 14: the query ends too soon",
		"SELECT a, FROM t":                     `column 11: unexpected "FROM"`,
		"SELECT (SELECT a b c)":                `column 20: unexpected "c"`,
		"SELECT a FROM t WHERE b c":            `column 25: unexpected "c"`,
		"SELECT a FROM t WHERE b =":            "the query ends too soon",
		"SELECT (a FROM t":                     `unexpected "FROM"`,
		"SELECT 'a":                            "column 8: this quote is never closed",
		"SELECT a BETWEEN 1":                   "column 10: this BETWEEN has no AND",
		"SELECT a FROM t ORDER":                `column 17: unexpected "ORDER"`,
		"SELECT a FROM t ANTI JOIN u":          `column 17: unexpected "ANTI"`,
		"SELECT a NOTNULL FROM t":              `column 10: unexpected "NOTNULL"`,
		"SELECT 1; SELECT 2":                   `column 11: unexpected "SELECT"`,
		"SELECT " + strings.Repeat("(", 2000):  "nested more than",
		strings.Repeat("CASE ", 2000):          "nested more than",
		"SELECT 1" + strings.Repeat("+1", 2e3): "nested more than",
	} {
		_, err := sql.Parse(src)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %s", src, err, want)
		}
	}
}

func TestOneLineMeansTheSame(t *testing.T) {
	const src, want = "SELECT 'a\nb' -- it's so\nFROM t", "SELECT ('a' || char(10) || 'b') /* it's so */\nFROM t"
	if got := sql.EscapeBreaks(src); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestProseAndOtherNotationsDoNotOpen(t *testing.T) {
	for _, text := range []string{
		"select the rivers", "Select flights from Boston", "select the names of all singers from France.", "With whom did she come from Rome?",
		"select(a, from(b))", "SELECT ( a , b )", "(select (name) (from x))",
	} {
		if sql.Opens(text) {
			t.Errorf("%s opens as a query", text)
		}
	}
}
