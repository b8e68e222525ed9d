package resolve

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/internal/base/field"
	"github.com/graft/graft/lang/datalog"
)

// Nearest returns the first of the candidates that is most like name, if one
// is near enough to be what was meant.
func Nearest(name string, candidates []string) (nearest string, ok bool) {
	name = strings.ToLower(name)
	least := min(3, (utf8.RuneCountInString(name)+2)/3) + 1
	for _, c := range candidates {
		if max(len(c)-len(name), len(name)-len(c)) > 2*least {
			continue
		}
		if distance := levenshtein.ComputeDistance(name, strings.ToLower(c)); distance < least {
			nearest = c
			least = distance
			ok = true
		}
	}
	return nearest, ok
}

// unknown explains why s means nothing in m.
func (m *module) unknown(s ir.Signature, pos datalog.Pos) *datalog.Error {
	var names, forms []string
	for _, other := range m.signatures() {
		names = append(names, other.Name)
		if other.Name == s.Name {
			forms = append(forms, other.String()+", as in "+s.Name+"("+strings.Join(m.meanings(other)[0].Params, ", ")+")")
		}
	}
	if len(forms) > 0 {
		return pos.Errorf("wrong number of arguments: there is no %s", s).Advise("there is %s", strings.Join(forms, ", and "))
	}
	err := pos.Errorf("unknown predicate %s", s)
	for _, other := range m.modules {
		if other.own[s] != nil && !other.exportsName(s) {
			return err.Advise("%s keeps it private; it would have to be in that file's .export", other.file.Name)
		}
	}
	if library, ok := m.libraryOf(s); ok {
		return err.Advise("it is in the rule file %s: add \".use %[1]s.\" or %s %[1]s", library, field.Name("rules"))
	}
	if near, ok := Nearest(s.Name, names); ok {
		return err.Advise("did you mean %s?", near)
	}
	err.Cause = datalog.UndefinedError(s.String())
	return err.Advise("define it with a rule, or .use the file that does")
}

// libraryOf finds the library with the shortest name that exports s.
func (m *module) libraryOf(s ir.Signature) (library string, ok bool) {
	if m.config.Libraries == nil {
		return "", false
	}
	for _, name := range m.config.Libraries() {
		f, err := m.config.Use(m.file, name)
		if err != nil || !strings.Contains(f.Text, s.String()) || ok && len(name) >= len(library) {
			continue
		}
		parsed, err := datalog.Parse(&f.Source)
		if err == nil && slices.ContainsFunc(parsed.Statements, func(statement datalog.Statement) bool {
			d, isDirective := statement.(*datalog.Directive)
			return isDirective && d.Name == "export" &&
				slices.ContainsFunc(d.Args, func(t datalog.Term) bool { return signatureOf(t) == s })
		}) {
			library, ok = name, true
		}
	}
	return library, ok
}

// singletons warns of each variable that is written only once.
func (s *scope) singletons(head []datalog.Term, body datalog.Body) (warnings []*datalog.Error) {
	for _, n := range nodesOf(head, body) {
		for _, v := range allVariables(n) {
			count := s.occurrences[v.Name]
			if count == 1 && v.Name[0] != '_' && (s.Origin.Written || !s.visible[v.Name]) {
				warnings = append(warnings, v.Errorf("%s is used only once", v.Name).
					Advise("write _ for a value that does not matter, or \"%s\" for the symbol", v.Name))
			}
		}
	}
	return warnings
}
