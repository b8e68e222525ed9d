package builtins

import (
	"math/big"
	"slices"

	"github.com/graft/graft/engine"
	"github.com/graft/graft/engine/value"
)

func listBuiltins() []engine.Builtin {
	return []engine.Builtin{
		define("member(Item, List)", "Item is in List.", `member(Auxiliary, [do, be, have])`,
			costing(10, condition("++", func(c *engine.Call) bool { return slices.Contains(items(c, c.Args[1]), c.Args[0]) })),
			costing(20, generator("-+", 5, eachMember))),
		define("length(List, Length)", "List has Length items.", `length([a, b, c], N)`,
			costing(10, function("l-", lengthOf))),
		define("nth0(I, List, Item)", "Item is at position I of List, counting from 0.", `nth0(I, [a, b, c], Item)`,
			costing(10, function("++-", pickItem(items, 1, 0))),
			costing(20, generator("-+-", 5, eachItem(items, 1)))),
		define("last_member(Item, List)", "Item is the last of List.", `last_member(Item, [a, b, c])`,
			costing(10, function("-+", chooseMember(func(_ *engine.Call, list []value.Value) value.Value { return list[len(list)-1] })))),
		define("min_member(Least, List)", "Least is the item of List that comes first in the order of all values.", `min_member(Least, [3, 1, 2])`,
			function("-+", chooseMember(func(c *engine.Call, list []value.Value) value.Value { return slices.MinFunc(list, c.Compare) }))),
		define("max_member(Greatest, List)", "Greatest is the item of List that comes last in the order of all values.", `max_member(Greatest, [3, 1, 2])`,
			function("-+", chooseMember(func(c *engine.Call, list []value.Value) value.Value { return slices.MaxFunc(list, c.Compare) }))),
		define("sum_list(Numbers, Sum)", "Sum adds up a list of numbers. It is an integer if they all are.", `sum_list([1, 2, 2], Sum)`,
			function("l-", addUp)),
		define("append(Front, Back, Whole)", "The list Whole is Front and then Back. Given Whole, it finds the others.", `append(Front, Back, [a, b])`,
			function("ll-", appendLists), function("l-l", cutFront), function("-ll", cutBack),
			costing(500, generator("--l", 6, cutListAnywhere))),
		define("append(Lists, Whole)", "Whole joins a list of lists.", `append([[a], [], [b, c]], Whole)`,
			function("l-", appendAll)),
		define("list_range(List, From, To, Part)", "Part has the items of List from From to To, both included. It is [] if To is From - 1.", `list_range([a, b, c, d], 1, 2, Part)`,
			function("lii-", listRange)),
		define("splice_list(List, From, To, New, Result)", "Result is List with the items of New in place of those from From to To, both included. If To is From - 1, they are inserted.", `splice_list([a, b, c], 1, 1, [x, y], Result)`,
			function("liil-", spliceList)),
		define("replace_sublist(List, Old, New, Result)", "Result is List with the items of New in place of each run of items that is the list Old.", `replace_sublist([to, new, york, now], [new, york], [ohio], Result)`,
			costing(150, function("lll-", replaceRuns))),
		define("fill_template(Template, Slots, Filled)", "Filled is the list Template with Value in place of each item Name, for each Name(Value) in the list Slots. Values are not filled in turn.",
			`fill_template([so, auxiliary, subject], [subject("Mary"), auxiliary(did)], Filled)`,
			costing(150, function("ll-", fillTemplate))),
		define("reverse(List, Reversed)", "Reversed is List backwards.", `reverse([a, b, c], Reversed)`,
			function("l-", reverse)),
		define("msort(List, Sorted)", "Sorted is List in the order of all values.", `msort([b, 2, a, b], Sorted)`,
			costing(200, function("l-", sortAll))),
		define("sort(List, Set)", "Set is List in the order of all values, without repeats, as the aggregate list gives it.", `sort([b, 2, a, b], Set)`,
			costing(200, function("l-", union))),
		define("ord_union(A, B, Set)", "Set is the sorted list of what is in the list A or the list B.", `ord_union([a, c], [b, c], Set)`,
			costing(200, function("ll-", union))),
		define("ord_intersection(A, B, Set)", "Set is the sorted list of what is in both of the lists A and B.", `ord_intersection([a, c], [b, c], Set)`,
			costing(200, function("ll-", keepIfIn(true)))),
		define("ord_subtract(A, B, Set)", "Set is the sorted list of what is in the list A and not in the list B.", `ord_subtract([a, c], [b, c], Set)`,
			costing(200, function("ll-", keepIfIn(false)))),
		define("ord_subset(A, B)", "Everything in the list A is in the list B.", `ord_subset([a, c], [a, b, c])`,
			costing(200, condition("ll", isSubset))),
	}
}

// items returns the items of a list, or nil for any other value.
func items(c *engine.Call, v value.Value) []value.Value {
	list, _ := c.AsList(v)
	return list
}

func itemAt(c *engine.Call, list []value.Value, position value.Value) (value.Value, bool) {
	i, ok := indexOf(c, position)
	if ok && 0 <= i && i < len(list) {
		return list[i], true
	}
	return value.None, false
}

// pickItem returns a mode that yields one of the parts of argument wholeArg: that at the position in positionArg.
func pickItem(parts func(*engine.Call, value.Value) []value.Value, wholeArg, positionArg int) func(*engine.Call) error {
	return func(c *engine.Call) error {
		if item, ok := itemAt(c, parts(c, c.Args[wholeArg]), c.Args[positionArg]); ok {
			c.Yield(item)
		}
		return nil
	}
}

// eachItem returns a mode that yields a position and a part for each of the parts of argument wholeArg.
func eachItem(parts func(*engine.Call, value.Value) []value.Value, wholeArg int) func(*engine.Call) error {
	return func(c *engine.Call) error {
		for i, item := range parts(c, c.Args[wholeArg]) {
			if !c.Yield(value.SmallInt(i), item) {
				break
			}
		}
		return nil
	}
}

func eachMember(c *engine.Call) error {
	for _, item := range items(c, c.Args[1]) {
		if !c.Yield(item) {
			break
		}
	}
	return nil
}

func chooseMember(choose func(c *engine.Call, list []value.Value) value.Value) func(*engine.Call) error {
	return func(c *engine.Call) error {
		list := listArg(c, 1)
		if len(list) > 0 {
			c.Yield(choose(c, list))
		}
		return nil
	}
}

func lengthOf(c *engine.Call) error { return yield(c, value.SmallInt(len(listArg(c, 0)))) }

// addUp sums integers exactly, so that only a total beyond 64 bits is an error, whatever the order of the items.
func addUp(c *engine.Call) error {
	var exact, term big.Int
	rounded, integers := 0.0, true
	for _, item := range listArg(c, 0) {
		x, ok := c.AsFloat(item)
		if !ok {
			return nil
		}
		n, ok := c.AsInt(item)
		exact.Add(&exact, term.SetInt64(n))
		rounded += x
		integers = integers && ok
	}
	if !integers {
		return yieldFloat(c, rounded)
	}
	return yieldInteger(c, &exact)
}

func appendLists(c *engine.Call) error {
	c.Values = append(scratch(c, listArg(c, 0)), listArg(c, 1)...)
	return yieldList(c)
}

func cutFront(c *engine.Call) error {
	front, whole := listArg(c, 0), listArg(c, 2)
	if len(front) <= len(whole) && slices.Equal(front, whole[:len(front)]) {
		c.Yield(c.List(whole[len(front):]...))
	}
	return nil
}

func cutBack(c *engine.Call) error {
	back, whole := listArg(c, 1), listArg(c, 2)
	n := len(whole) - len(back)
	if n >= 0 && slices.Equal(back, whole[n:]) {
		c.Yield(c.List(whole[:n]...))
	}
	return nil
}

func cutListAnywhere(c *engine.Call) error {
	whole := listArg(c, 2)
	for i := range len(whole) + 1 {
		if !c.Yield(c.List(whole[:i]...), c.List(whole[i:]...)) {
			break
		}
	}
	return nil
}

func appendAll(c *engine.Call) error {
	c.Values = c.Values[:0]
	for _, v := range listArg(c, 0) {
		list, ok := c.AsList(v)
		if !ok {
			return nil
		}
		c.Values = append(c.Values, list...)
		if len(c.Values) > maxItems {
			return errLongList
		}
	}
	return yieldList(c)
}

// bounds turns the inclusive range in the second and third arguments into the bounds of a slice of the first.
func bounds(c *engine.Call) (start, end int, ok bool) {
	start, end = positionArg(c, 1), positionArg(c, 2)+1
	return start, end, 0 <= start && start <= end && end <= len(listArg(c, 0))
}

func listRange(c *engine.Call) error {
	if start, end, ok := bounds(c); ok {
		c.Yield(c.List(listArg(c, 0)[start:end]...))
	}
	return nil
}

func spliceList(c *engine.Call) error {
	start, end, ok := bounds(c)
	if !ok {
		return nil
	}
	c.Values = slices.Replace(scratch(c, listArg(c, 0)), start, end, listArg(c, 3)...)
	return yieldList(c)
}

func replaceRuns(c *engine.Call) error {
	list, old, replacement := listArg(c, 0), listArg(c, 1), listArg(c, 2)
	c.Values = c.Values[:0]
	for n := len(old); len(list) > 0 && len(c.Values) <= maxItems; {
		if 0 < n && n <= len(list) && slices.Equal(list[:n], old) {
			c.Values = append(c.Values, replacement...)
			list = list[n:]
		} else {
			c.Values = append(c.Values, list[0])
			list = list[1:]
		}
	}
	return yieldList(c)
}

func fillTemplate(c *engine.Call) error {
	template := listArg(c, 0)
	filled := scratch(c, template)
	// Of two slots with one name the first wins, as it is written last.
	for _, slot := range slices.Backward(listArg(c, 1)) {
		name, contents, _ := c.AsTerm(slot)
		if len(contents) != 1 {
			return nil
		}
		for i, item := range template {
			if item == name {
				filled[i] = contents[0]
			}
		}
	}
	return yieldList(c)
}

func reverse(c *engine.Call) error {
	slices.Reverse(scratch(c, listArg(c, 0)))
	return yieldList(c)
}

func sortAll(c *engine.Call) error {
	slices.SortFunc(scratch(c, listArg(c, 0)), c.Compare)
	return yieldList(c)
}

// union yields the set of what is in any of the lists before the last argument.
func union(c *engine.Call) error {
	c.Values = c.Values[:0]
	for i := range len(c.Args) - 1 {
		c.Values = append(c.Values, listArg(c, i)...)
	}
	return yieldSet(c)
}

func keepIfIn(wanted bool) func(*engine.Call) error {
	return func(c *engine.Call) error {
		sift(c, wanted)
		return yieldSet(c)
	}
}

func isSubset(c *engine.Call) bool {
	sift(c, false)
	return len(c.Values) == 0
}

// sift leaves in c.Values the items of the first list that are in the second if wanted is set, and otherwise those
// that are not. Neither list need be sorted. For the search it sorts the second by the values' bits, which is faster
// than comparing their contents.
func sift(c *engine.Call, wanted bool) {
	sorted := scratch(c, listArg(c, 1))
	slices.Sort(sorted)
	for _, item := range listArg(c, 0) {
		_, found := slices.BinarySearch(sorted, item)
		if found == wanted {
			c.Values = append(c.Values, item)
		}
	}
	c.Values = slices.Delete(c.Values, 0, len(sorted))
}

// yieldSet yields the sorted list of the distinct values in c.Values.
func yieldSet(c *engine.Call) error {
	slices.SortFunc(c.Values, c.Compare)
	c.Values = slices.Compact(c.Values)
	return yieldList(c)
}
