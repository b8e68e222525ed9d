package wordnet

import (
	"archive/zip"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"testing/fstest"
)

// tinyDatabase has a dog and its hypernym, in the folder that NLTK's archive has.
func tinyDatabase() fstest.MapFS {
	const notice = "  1 WordNet 3.0 is the version that this model-written file imitates.\n"
	animal := fmt.Sprintf("%08d 03 n 01 animal 0 000 | a creature\n", len(notice))
	dog := fmt.Sprintf("%08d 05 n 02 dog 0 hound 0 001 @ %s n 0000 | it barks\n", len(notice+animal), animal[:8])
	index := fmt.Sprintf("%sanimal n 1 0 1 0 %s\ndog n 1 1 @ 1 0 %s\nhound n 1 1 @ 1 0 %[3]s\n", notice, animal[:8], dog[:8])
	return fstest.MapFS{"wordnet/data.noun": {Data: []byte(notice + animal + dog)}, "wordnet/index.noun": {Data: []byte(index)}}
}

func writeZip(folder string) error {
	file, err := os.Create(filepath.Join(folder, "wordnet.zip"))
	if err != nil {
		return err
	}
	archive := zip.NewWriter(file)
	return errors.Join(archive.AddFS(tinyDatabase()), archive.Close(), file.Close())
}

func TestFindsWhatNLTKHasDownloaded(t *testing.T) {
	defer func(folder string) { debianFolder = folder }(debianFolder)
	debianFolder = t.TempDir()
	writeFolder := func(folder string) error { return os.CopyFS(folder, tinyDatabase()) }
	for name, c := range map[string]struct {
		write          func(folder string) error
		variable, path string
	}{
		"a folder at home":       {writeFolder, "HOME", ""},
		"a zip file at home":     {writeZip, "HOME", ""},
		"a zip file elsewhere":   {writeZip, "NLTK_DATA", "nltk_data"},
		"a folder that is named": {writeFolder, "WNSEARCHDIR", "nltk_data/corpora/wordnet"},
		"a zip that is named":    {writeZip, "WNSEARCHDIR", "nltk_data/corpora/wordnet.zip"},
	} {
		t.Run(name, func(t *testing.T) {
			for _, variable := range []string{"HOME", "NLTK_DATA", "WNSEARCHDIR"} {
				t.Setenv(variable, "")
			}
			root := t.TempDir()
			t.Setenv(c.variable, filepath.Join(root, c.path))
			_, err := Find()
			if !errors.Is(err, ErrMissing) {
				t.Fatalf("before the download: got %v", err)
			}
			corpora := filepath.Join(root, "nltk_data", "corpora")
			if err := errors.Join(os.MkdirAll(corpora, 0o777), c.write(corpora)); err != nil {
				t.Fatal(err)
			}
			db, err := Find()
			if err != nil {
				t.Fatal(err)
			}
			got, err := db.Lookup("hound.n.01")
			want := (&Synset{Name: "dog.n.01", Supersense: "noun.animal", Hypernyms: []string{"animal.n.01"}})
			if err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("got %v, %v, want %v", got, err, want)
			}
		})
	}
}
