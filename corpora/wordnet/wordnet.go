// Package wordnet looks synsets up in the database files of WordNet 3.0, by the names that the PMB and NLTK give them.
package wordnet

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"
)

// ErrMissing is the error when no database is installed.
var ErrMissing = errors.New("WordNet 3.0 was not found: run `apt install wordnet-base` or `python -m nltk.downloader wordnet`, " +
	"or set WNSEARCHDIR to a folder that has data.noun")

var debianFolder = "/usr/share/wordnet"

// A Database reads the files of a part of speech when they are first needed. It is safe for concurrent use.
type Database struct {
	parts map[string]func() (*part, error)
}

// A part has the two files of one part of speech.
type part struct{ index, data []byte }

// A Synset is a set of synonyms.
type Synset struct {
	// Name is that of its first word's sense, such as car.n.01 for auto.n.01.
	Name string
	// Satellite is set for a satellite adjective. It is the name that NLTK gives, such as huge.s.01 for huge.a.01.
	Satellite string
	// Supersense is its lexicographer file, such as noun.animal.
	Supersense string
	// Hypernyms are the names of the synsets of which it is a kind or an instance.
	Hypernyms []string
}

// Find opens the folder WNSEARCHDIR, which WordNet's own tools use. If that is not set, it
// tries Debian's folder, and then what NLTK has downloaded into NLTK_DATA or its default folder.
func Find() (*Database, error) {
	folder := os.Getenv("WNSEARCHDIR")
	if folder != "" {
		return findIn(folder)
	}
	home, _ := os.UserHomeDir() // without one, NLTK's default folder is simply not found
	places := []string{debianFolder}
	for _, data := range append(filepath.SplitList(os.Getenv("NLTK_DATA")), filepath.Join(home, "nltk_data")) {
		places = append(places, filepath.Join(data, "corpora", "wordnet"))
	}
	return findIn(places...)
}

// findIn opens the first of these folders that has a database. NLTK leaves its folder in a zip file of the same name.
func findIn(folders ...string) (*Database, error) {
	var places []string
	for _, folder := range folders {
		places = append(places, folder, folder+".zip")
	}
	for _, place := range places {
		files := os.DirFS(place)
		if archive, err := zip.OpenReader(place); err == nil { // it stays open, as the database does
			files, _ = fs.Sub(archive, "wordnet") // fails only on a malformed path
		}
		if _, err := fs.Stat(files, "data.noun"); err == nil {
			return open(place, files), nil
		}
	}
	return nil, ErrMissing
}

func open(place string, files fs.FS) *Database {
	db := &Database{parts: map[string]func() (*part, error){}}
	for pos, suffix := range map[string]string{"n": "noun", "v": "verb", "a": "adj", "r": "adv"} {
		db.parts[pos] = sync.OnceValues(func() (*part, error) {
			index, indexErr := fs.ReadFile(files, "index."+suffix)
			data, dataErr := fs.ReadFile(files, "data."+suffix)
			if err := errors.Join(indexErr, dataErr); err != nil {
				return nil, fmt.Errorf("WordNet in %s: %w", place, err)
			}
			// Other versions number some senses differently.
			if !bytes.Contains(data[:min(len(data), 2000)], []byte("WordNet 3.0 ")) {
				return nil, fmt.Errorf("%s has another version than WordNet 3.0, whose senses the PMB uses: set WNSEARCHDIR to a folder that has 3.0", place)
			}
			return &part{index, data}, nil
		})
	}
	return db
}

// Lookup returns the synset with a name such as cat.n.01, or nil if there is none. The part of speech s
// stands for satellite adjectives. As in NLTK since 3.9.2, their numbers leave out a word's other senses.
func (db *Database) Lookup(name string) (*Synset, error) {
	pieces := strings.Split(name, ".")
	if len(pieces) < 3 {
		return nil, nil
	}
	lemma, pos := strings.Join(pieces[:len(pieces)-2], "."), pieces[len(pieces)-2]
	sense, _ := strconv.Atoi(pieces[len(pieces)-1])
	satellite := pos == "s"
	if satellite {
		pos = "a"
	}
	read, known := db.parts[pos]
	if !known || sense < 1 || lemma == "" {
		return nil, nil
	}
	p, err := read()
	if err != nil {
		return nil, err
	}
	offsets := p.senses(strings.ToLower(lemma))
	if satellite {
		offsets = p.satellites(offsets)
	}
	if sense > len(offsets) {
		return nil, nil
	}
	return p.synset(offsets[sense-1], pos)
}

// senses returns the offsets of a lemma's synsets, in the order of their sense numbers. The index's lines are sorted.
func (p *part) senses(lemma string) []string {
	key := []byte(lemma + " ")
	at := sort.Search(len(p.index), func(i int) bool { return bytes.Compare(lineAt(p.index, i), key) >= 0 })
	fields := strings.Fields(string(lineAt(p.index, at)))
	if len(fields) < 3 || fields[0] != lemma {
		return nil
	}
	count, _ := strconv.Atoi(fields[2])
	return fields[len(fields)-min(max(count, 0), len(fields)):]
}

// The places of some fields in a synset's line.
const (
	fileField      = 1
	typeField      = 2
	firstWordField = 4
)

// satellites returns those of the offsets at which satellite adjectives start.
func (p *part) satellites(offsets []string) []string {
	return slices.DeleteFunc(offsets, func(offset string) bool {
		fields := p.fields(offset)
		return fields != nil && fields[typeField] != "s" // a damaged line stays, to be reported if it is chosen
	})
}

// lineAt returns the line that has byte number i.
func lineAt(file []byte, i int) []byte {
	line, _, _ := bytes.Cut(file[bytes.LastIndexByte(file[:i], '\n')+1:], []byte("\n"))
	return line
}

func (p *part) synset(offset, pos string) (*Synset, error) {
	fields, name, err := p.entry(offset, pos)
	if err != nil {
		return nil, err
	}
	s := &Synset{Name: name}
	if fields[typeField] == "s" {
		lemma := firstLemma(fields)
		s.Satellite = senseName(lemma, "s", slices.Index(p.satellites(p.senses(lemma)), offset))
	}
	n, err := strconv.Atoi(fields[fileField])
	if err == nil && 0 <= n && n < len(supersenses) {
		s.Supersense = supersenses[n]
	}
	for i, field := range fields[:len(fields)-1] {
		if field == "@" || field == "@i" {
			_, hypernym, err := p.entry(fields[i+1], pos)
			if err != nil {
				return nil, err
			}
			s.Hypernyms = append(s.Hypernyms, hypernym)
		}
	}
	return s, nil
}

// entry returns the fields of the synset at an offset, and its name.
func (p *part) entry(offset, pos string) (fields []string, name string, err error) {
	fields = p.fields(offset)
	if fields == nil {
		return nil, "", fmt.Errorf("WordNet's files are damaged: no synset starts at %s, as the index says", offset)
	}
	lemma := firstLemma(fields)
	return fields, senseName(lemma, pos, slices.Index(p.senses(lemma), offset)), nil
}

// fields returns the fields before the gloss in the line at an offset, or nil if no synset starts there.
func (p *part) fields(offset string) []string {
	at, err := strconv.Atoi(offset)
	if err != nil || at < 0 || at >= len(p.data) {
		return nil
	}
	line, _, _ := bytes.Cut(lineAt(p.data, at), []byte("|"))
	fields := strings.Fields(string(line))
	if len(fields) <= firstWordField || fields[0] != offset {
		return nil
	}
	return fields
}

// firstLemma returns a synset's first word, less the mark of position that an adjective may have, as in galore(ip).
func firstLemma(fields []string) string {
	lemma, _, _ := strings.Cut(strings.ToLower(fields[firstWordField]), "(")
	return lemma
}

func senseName(lemma, pos string, index int) string {
	return fmt.Sprintf("%s.%s.%02d", lemma, pos, index+1)
}

// supersenses has the lexicographer files by number. Debian's folder has no list of them.
var supersenses = strings.Fields(`adj.all adj.pert adv.all noun.Tops noun.act noun.animal noun.artifact noun.attribute
	noun.body noun.cognition noun.communication noun.event noun.feeling noun.food noun.group noun.location noun.motive
	noun.object noun.person noun.phenomenon noun.plant noun.possession noun.process noun.quantity noun.relation noun.shape
	noun.state noun.substance noun.time verb.body verb.change verb.cognition verb.communication verb.competition
	verb.consumption verb.contact verb.creation verb.emotion verb.motion verb.perception verb.possession verb.social
	verb.stative verb.weather adj.ppl`)
