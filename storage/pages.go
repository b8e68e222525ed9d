package storage

import (
	"bytes"
	"encoding/binary"
	"hash/fnv"
	"io/fs"
	"os"

	bolt "go.etcd.io/bbolt"
)

// pages checks the structure of a bbolt file, since bbolt has checksums only for its two meta pages.
//
// Most damage to the structure makes bbolt panic, and [origin.guard] recovers from that. Two kinds must be ruled
// out before bbolt meets them: a cycle of branch pages overflows the stack, and a wrong page number or free list
// makes a writer overwrite good data. bbolt's own Check is of no use here, because it trusts the same numbers and
// runs on a goroutine of its own, where a panic cannot be recovered.
type pages struct {
	origin
	file        *os.File
	info        fs.FileInfo
	size, count uint64 // of a page, and of pages in use
}

// bbolt's layout. Its numbers are in the machine's byte order.
const (
	pageHeaderSize = 16
	elementSize    = 16

	branchPage   = 0x01
	leafPage     = 0x02
	freelistPage = 0x10
	bucketLeaf   = 0x01

	metaPages    = 2
	metaFreelist = pageHeaderSize + 32
	metaTxID     = pageHeaderSize + 48
	metaChecksum = pageHeaderSize + 56
)

func native32(data []byte, at uint64) uint64 { return uint64(binary.NativeEndian.Uint32(data[at:])) }
func native64(data []byte, at uint64) uint64 { return binary.NativeEndian.Uint64(data[at:]) }

func newPages(o origin, file *os.File, tx *bolt.Tx) (*pages, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() < tx.Size() {
		return nil, o.damaged("it is cut short, at %d of %d bytes", info.Size(), tx.Size())
	}
	size := uint64(tx.DB().Info().PageSize)
	return &pages{o, file, info, size, uint64(tx.Size()) / size}, nil
}

// isUntouchedSince reports whether nothing has written to the file since it was opened for earlier, as far as the system tells.
func (p *pages) isUntouchedSince(earlier *pages) bool {
	return os.SameFile(p.info, earlier.info) && p.info.ModTime().Equal(earlier.info.ModTime())
}

// A page is the header of a bbolt page. A large page overflows into those after it, and span counts them all.
type page struct {
	id, flags, elements, span uint64
}

func parsePage(data []byte) page {
	flags := binary.NativeEndian.Uint16(data[8:])
	elements := binary.NativeEndian.Uint16(data[10:])
	return page{native64(data, 0), uint64(flags), uint64(elements), 1 + native32(data, 12)}
}

// A walk visits pages, each at most once.
type walk struct {
	*pages
	seen []bool // by page number
	// thorough is set to read the leaves, and the buckets in them.
	thorough bool
}

func (p *pages) walk(thorough bool) *walk { return &walk{p, make([]bool, p.count), thorough} }

// checkSearchable makes sure that the bucket's branch pages have no cycle, so that a search of it ends.
func (p *pages) checkSearchable(b *bolt.Bucket) error {
	if b.Root() == 0 { // it lies within its parent's page
		return nil
	}
	return p.walk(false).tree(uint64(b.Root()), nil)
}

// checkHead applies checkSearchable to the buckets that must be searched to reach the catalogue.
func (p *pages) checkHead(tx *bolt.Tx) error {
	if err := p.checkSearchable(tx.Cursor().Bucket()); err != nil {
		return err
	}
	if head := tx.Bucket([]byte(headBucket)); head != nil {
		return p.checkSearchable(head)
	}
	return nil
}

// checkAll makes sure that every page is either on the free list or in exactly one well-formed tree.
func (p *pages) checkAll(tx *bolt.Tx) error {
	w, root := p.walk(true), uint64(tx.Cursor().Bucket().Root())
	if err := w.tree(root, nil); err != nil {
		return err
	}
	for id := range uint64(metaPages) {
		meta, err := p.read(id, 0, metaChecksum+8)
		if err != nil {
			return err
		}
		if soundMeta(meta) && native64(meta, metaTxID) == uint64(tx.ID()) {
			if err := w.freelist(native64(meta, metaFreelist)); err != nil {
				return err
			}
			break
		}
	}
	for id := uint64(metaPages); id < p.count; id++ {
		if w.mark(id) {
			return p.unsound(id)
		}
	}
	return tx.ForEach(func(_ []byte, b *bolt.Bucket) error {
		if b == nil {
			return p.unsound(root)
		}
		return nil
	})
}

// checkMetas reports a damaged meta page. bbolt itself would silently use the other one.
func (p *pages) checkMetas() error {
	for id := range uint64(metaPages) {
		meta, err := p.read(id, 0, metaChecksum+8)
		if err != nil {
			return err
		}
		if !soundMeta(meta) {
			return p.damaged("one of the two copies of its header fails its checksum; the next change rewrites it")
		}
	}
	return nil
}

func soundMeta(meta []byte) bool {
	h := fnv.New64a()
	h.Write(meta[pageHeaderSize:metaChecksum])
	return h.Sum64() == native64(meta, metaChecksum)
}

func (p *pages) unsound(id uint64) error {
	return p.damaged("page %d is unsound; export the corpora that can be read, and load them into a new store", id)
}

func (p *pages) read(id, offset, size uint64) ([]byte, error) {
	data := make([]byte, size)
	if _, err := p.file.ReadAt(data, int64(id*p.size+offset)); err != nil {
		return nil, p.damaged("page %d cannot be read (%v)", id, err)
	}
	return data, nil
}

// mark records a visit to a page. It reports false if the page does not exist or was visited before.
func (w *walk) mark(id uint64) bool {
	if id < metaPages || id >= w.count || w.seen[id] {
		return false
	}
	w.seen[id] = true
	return true
}

// visit marks a page, and reads its header.
func (w *walk) visit(id uint64) (page, error) {
	if !w.mark(id) {
		return page{}, w.unsound(id)
	}
	data, err := w.read(id, 0, pageHeaderSize)
	if err != nil {
		return page{}, err
	}
	pg := parsePage(data)
	if pg.id != id || pg.span > w.count-id {
		return page{}, w.unsound(id)
	}
	for i := uint64(1); w.thorough && i < pg.span; i++ {
		if !w.mark(id + i) {
			return page{}, w.unsound(id)
		}
	}
	return pg, nil
}

// part reads size bytes at an offset in a page, and fails if they lie outside it.
func (w *walk) part(pg page, offset, size uint64) ([]byte, error) {
	if end := pg.span * w.size; size > end || offset > end-size {
		return nil, w.unsound(pg.id)
	}
	return w.read(pg.id, offset, size)
}

// tree checks the B+ tree whose root is page id. If first is not nil, it is the key by which the parent refers to
// the page, and must equal the page's first key.
func (w *walk) tree(id uint64, first []byte) error {
	pg, err := w.visit(id)
	switch {
	case err != nil, pg.flags == leafPage && !w.thorough:
		return err
	case pg.flags != leafPage && (pg.flags != branchPage || pg.elements == 0):
		return w.unsound(id)
	}
	elements, err := w.part(pg, pageHeaderSize, pg.elements*elementSize)
	if err != nil {
		return err
	}
	var previous []byte
	for at := uint64(0); at < uint64(len(elements)); at += elementSize {
		e := parseElement(pg, elements, at)
		var key []byte
		if w.thorough {
			if e.keySize > bolt.MaxKeySize || e.key+e.keySize+e.valueSize > pg.span*w.size {
				return w.unsound(id)
			}
			key, err = w.part(pg, e.key, e.keySize)
			if err != nil {
				return err
			}
			if bytes.Compare(previous, key) >= 0 || at == 0 && first != nil && !bytes.Equal(first, key) {
				return w.unsound(id)
			}
			previous = key
		}
		if pg.flags == branchPage {
			err = w.tree(e.child, key)
		} else if e.isBucket {
			err = w.bucket(pg, e)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// An element is a page's entry for a key. The value follows the key.
type element struct {
	key, keySize, valueSize uint64
	child                   uint64
	isBucket                bool
}

func parseElement(pg page, elements []byte, at uint64) element {
	e, self := elements[at:], pageHeaderSize+at
	if pg.flags == branchPage {
		return element{key: self + native32(e, 0), keySize: native32(e, 4), child: native64(e, 8)}
	}
	return element{key: self + native32(e, 4), keySize: native32(e, 8), valueSize: native32(e, 12), isBucket: native32(e, 0)&bucketLeaf != 0}
}

// bucket checks the bucket that an element of a leaf holds. The element's value has the number of the bucket's
// root page or, for a small bucket, 0 followed by the page itself.
func (w *walk) bucket(pg page, e element) error {
	const bucketHeaderSize = 16
	if e.valueSize < bucketHeaderSize || e.valueSize > w.size {
		return w.unsound(pg.id)
	}
	value, err := w.part(pg, e.key+e.keySize, e.valueSize)
	if err != nil {
		return err
	}
	if root := native64(value, 0); root != 0 {
		return w.tree(root, nil)
	}
	data := value[bucketHeaderSize:]
	if len(data) < pageHeaderSize {
		return w.unsound(pg.id)
	}
	inline, size := parsePage(data), uint64(len(data))
	if inline.flags != leafPage || pageHeaderSize+inline.elements*elementSize > size {
		return w.unsound(pg.id)
	}
	for i := range inline.elements {
		if e := parseElement(inline, data[pageHeaderSize:], i*elementSize); e.isBucket || e.keySize == 0 || e.key+e.keySize+e.valueSize > size {
			return w.unsound(pg.id)
		}
	}
	return nil
}

// freelist marks the free list on page id, and every page that it lists.
func (w *walk) freelist(id uint64) error {
	pg, err := w.visit(id)
	if err != nil {
		return err
	}
	list, err := w.part(pg, pageHeaderSize, pg.span*w.size-pageHeaderSize)
	if err != nil {
		return err
	}
	count := pg.elements
	if count == 0xFFFF { // the true count comes first
		count = native64(list, 0)
		list = list[8:]
	}
	if pg.flags != freelistPage || count > uint64(len(list)/8) {
		return w.unsound(id)
	}
	for i := range count {
		if !w.mark(native64(list, 8*i)) {
			return w.unsound(id)
		}
	}
	return nil
}
