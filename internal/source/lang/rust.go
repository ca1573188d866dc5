package lang

import (
	"strings"

	"cairn/internal/source/lang/syntax"
)

var rust = &table{
	grammar:     syntax.Rust,
	rules:       rustRules,
	comments:    "line_comment block_comment",
	literals:    "string_literal raw_string_literal char_literal",
	resultField: "return_type",
	keywords:    "fn=function struct=type enum=enum trait=interface",
	exported:    rustExported,
}

func rustRules() rules {
	return rules{
		"function_item function_signature_item": functionDefinition,
		"struct_item union_item type_item":      typeDefinition(Type),
		"enum_item":                             typeDefinition(Enum),
		"trait_item":                            rustTrait,
		"impl_item":                             withScope(rustImpl),
		"mod_item":                              rustModule,
		"macro_definition":                      rustMacro,
		"const_item":                            variableDefinition(Const),
		"static_item field_declaration enum_variant": variableDefinition(Variable),
		"let_declaration let_condition":              rustLet,
		"type_parameters":                            rustTypeParameters,
		"closure_expression":                         closure,
		"block":                                      hoisting("function_item", localBlock),
		"attribute_item":                             decorator(skip),
		"use_declaration":                            rustUse,
		"extern_crate_declaration":                   rustExternCrate,
		"inner_attribute_item lifetime label visibility_modifier": skip,

		"identifier type_identifier crate": rustName,
		"self":                             rustSelf,
		"super":                            func(w *walker, _ node) route { return w.global(w.outsideInline("super")) },
		"scoped_identifier scoped_type_identifier field_expression": member,
		"call_expression":   rustCall,
		"struct_expression": instantiate("name"),
		"macro_invocation":  rustMacroCall,
		"token_tree":        rustTokens,
		"index_expression":  element,
		"array_type":        many,
		"try_expression":    counted(IdiomPropagate, element),
		"await_expression":  counted(IdiomAwait, first),
		"parenthesized_expression generic_function":                                                        first,
		"reference_expression reference_type pointer_type dynamic_type abstract_type type_cast_expression": last,
		"generic_type generic_type_with_turbofish":                                                         generic("Box Rc Arc Pin", "Vec Option Result"),

		"if_expression":                        conditional,
		"for_expression":                       forEach("pattern", "value"),
		"while_expression loop_expression":     branch,
		"match_expression":                     selection,
		"match_arm":                            withScope(rustArm),
		"binary_expression":                    operation,
		"break_expression continue_expression": labelledJump("label"),
	}
}

func rustExported(_ *walker, n node, _ string) bool {
	holder := n.Parent().Parent()
	return n.Child("visibility_modifier").Exists() || holder.Is("trait_item") || holder.Field("trait").Exists()
}

func rustName(w *walker, n node) route {
	switch n.Text() {
	case "Self":
		return w.self
	case "Some", "None", "Ok", "Err":
		return unknown
	}
	return identifier(w, n)
}

// rustSelf tells the receiver from the module in "self::name".
func rustSelf(w *walker, n node) route {
	if n.Role() == "path" {
		return w.global(w.outsideInline("self"))
	}
	return w.self
}

// outsideInline rewrites a path written in an inline module as it would be at the top of the file.
func (w *walker) outsideInline(path string) string {
	head, rest, _ := strings.Cut(path, ".")
	if w.module == "" || head != "self" && head != "super" {
		return path
	}
	module := Expr(w.module)
	for head == "super" {
		module, _ = module.Cut()
		if module == "" || !strings.HasPrefix(rest+".", "super.") {
			break
		}
		head, rest, _ = strings.Cut(rest, ".")
	}
	if module == "" && strings.HasPrefix(rest+".", "super.") {
		return rest
	}
	return dotted("self." + string(module) + "." + rest)
}

func rustTrait(w *walker, n node) route {
	name := n.Field("name")
	bounds := n.Field("bounds")
	w.defineType(n, n, name.Text(), Interface, func() {
		bases(Extend)(w, bounds)
		w.childrenBut(n, name, bounds)
	})
	return unknown
}

// rustImpl makes the block's functions members of its type, wherever that is defined.
func rustImpl(w *walker, n node) route {
	outer := w.place
	w.use(n.Field("type_parameters"))
	name := n.Field("type")
	w.use(name)
	for !name.IsLeaf() {
		name = name.Field("type").Or(name.Field("trait")).Or(name.Field("element")).Or(name.Tail())
	}
	owner := ""
	w.inType, w.self = true, unknown
	if !w.local {
		owner = qualify(w.module, dotted(name.Text()))
		w.enterType(owner)
	}
	if trait := n.Field("trait"); trait.Exists() {
		w.inherit(owner, w.value(trait), Implement, trait.Start())
	}
	w.use(n.Field("body"))
	w.place = outer
	return unknown
}

func rustModule(w *walker, n node) route {
	name := n.Field("name").Text()
	if body := n.Field("body"); body.Exists() {
		return w.defineModule(n, name, body)
	}
	i := Import{Path: qualify(w.module, name), Kind: Submodule, Names: []Binding{{Whole, qualify(w.module, name)}}}
	if w.isDecorated(n.Start()) {
		_, attribute, _ := strings.Cut(strings.ReplaceAll(w.text[w.decoration.start:w.decoration.end], " ", ""), `#[path="`)
		if file, _, ok := strings.Cut(attribute, `"`); ok {
			i.Path = "./" + file
		}
	}
	w.addImport(i, span{n.Start(), n.End()})
	return unknown
}

func rustMacro(w *walker, n node) route {
	if name := n.Field("name"); !w.local && name.Exists() {
		w.current = w.defineNode(n, name.Text(), Macro, name.Next())
		exported := w.isDecorated(n.Start()) && strings.Contains(w.text[w.decoration.start:n.Start()], "macro_export")
		w.facts.Symbols[len(w.facts.Symbols)-1].Exported = exported
	}
	return unknown
}

func rustTypeParameters(w *walker, n node) route {
	for p := range n.Children() {
		name := p.Field("left").Or(p.Field("name")).Or(p)
		w.bind(name.Text(), unknown)
		w.bind(name.Text(), w.useFirst(p.Field("bounds")))
	}
	return unknown
}

// rustLet binds the x of "let Some(x) = ..." to what the option holds.
func rustLet(w *walker, n node) route {
	v := variableAt(n)
	t := w.typeOf(v)
	if variant := v.target.Field("type").Text(); variant == "Some" || variant == "Ok" {
		v.target = v.target.Tail()
		t = w.step(t, StepElement)
	}
	w.bindPattern(v.target, t)
	return unknown
}

func rustArm(w *walker, n node) route {
	pattern := n.Field("pattern")
	if pattern.Text() != "_" {
		w.path()
	}
	w.bindPattern(pattern, unknown)
	w.childrenBut(n, pattern)
	return unknown
}

func rustCall(w *walker, n node) route {
	callee := n.Head()
	switch callee.Field("field").Text() {
	case "unwrap", "expect":
		w.idiom(IdiomUnwrap)
		w.use(n.Tail())
		return w.step(w.use(callee.Head()), StepElement)
	case "map_err", "context", "with_context":
		w.idiom(IdiomErrorWrap)
		w.use(n.Tail())
		return w.use(callee.Head())
	case "clone":
		return w.use(callee.Head())
	}
	return call(w, n)
}

func rustMacroCall(w *walker, n node) route {
	if name := n.Head().Text(); name == "panic" || name == "unreachable" {
		w.idiom(IdiomPanic)
	}
	if w.local || !w.rustItemsInMacro(n.Tail()) {
		call(w, n)
	}
	return unknown
}

// maxMacroDepth bounds how often the same text is parsed again.
const maxMacroDepth = 3

// rustItemsInMacro parses a macro's braces as items, since crates put there those that depend on
// a feature. It reports false if they hold something else.
func (w *walker) rustItemsInMacro(braces node) bool {
	if text := braces.Text(); w.macroDepth == maxMacroDepth || len(text) < 2 || text[0] != '{' {
		return false
	}
	tree, err := w.table.grammar().ParsePart(w.text, braces.Start()+1, braces.End()-1, parseLimits())
	if err != nil {
		return false
	}
	defer tree.Close()
	if tree.HasError || tree.Root().Child("expression_statement", "let_declaration").Exists() {
		return false
	}
	w.macroDepth++
	w.children(tree.Root())
	w.macroDepth--
	return true
}

// rustTokens finds paths and calls in a macro's arguments, which the grammar leaves unparsed.
func rustTokens(w *walker, n node) route {
	current := unknown
	joined := false
	for t := n.First(); t.Exists(); t = t.Next() {
		switch text := t.Text(); {
		case text == "::" || text == ".":
			joined = true
			continue
		case joined && t.Is("identifier"):
			current = w.step(current, text)
		case t.Is("token_tree"):
			if w.value(t); text[0] == '(' {
				current = w.called(current, t.Start())
			}
		default:
			w.refer(current, Use, t.Start())
			current = w.value(t)
			if w.isLocal(text) && t.Next().Is("token_tree") || text == "!" {
				current = unknown
			}
		}
		joined = false
	}
	return unknown
}

func rustUse(w *walker, n node) route {
	kind := Static
	if n.Child("visibility_modifier").Exists() {
		kind = Reexport
	}
	w.rustUseTree(n.Field("argument"), "", kind, span{n.Start(), n.End()})
	return unknown
}

// rustUseTree makes an import of each leaf of "a::{b, c::*, d as e}".
func (w *walker) rustUseTree(n node, prefix string, kind ImportKind, at span) {
	if n.Is("scoped_use_list", "use_list") {
		if w.descend() {
			for item := range n.Field("list").Or(n).Children() {
				w.rustUseTree(item, prefix+"."+n.Field("path").Text(), kind, at)
			}
			w.depth--
		}
		return
	}
	name := n
	if n.Is("use_as_clause") {
		name = n.Field("path")
	}
	path := strings.TrimSuffix(dotted(prefix+"."+name.Text()), ".self")
	binding := Binding{Whole, lastName(path)}
	if n.Is("use_wildcard") {
		binding = Binding{Name: Everything}
	} else if alias := n.Field("alias"); alias.Exists() {
		binding.Alias = alias.Text()
	}
	names := []Binding{binding}
	if w.local {
		w.confine(names)
	}
	if binding.Alias != "" {
		names[0].Alias = qualify(w.module, names[0].Alias)
	}
	w.addImport(Import{Path: w.outsideInline(path), Kind: kind, Names: names}, at)
}

func rustExternCrate(w *walker, n node) route {
	name := n.Field("name")
	w.addImport(Import{Path: name.Text(), Names: []Binding{{Whole, n.Field("alias").Or(name).Text()}}}, span{n.Start(), n.End()})
	return unknown
}
