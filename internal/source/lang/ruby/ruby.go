// Package ruby reads Ruby.
package ruby

import (
	"strings"

	grammar "github.com/smacker/go-tree-sitter/ruby"

	"cairn/internal/source/lang/facts"
	"cairn/internal/source/lang/treesitter"
	. "cairn/internal/source/lang/walk"
)

// Language tells the walker how to read the grammar's trees.
var Language = &Table{
	Grammar:            treesitter.Load(grammar.GetLanguage),
	Rules:              rubyRules,
	Comments:           "comment",
	Literals:           "string heredoc_body regex subshell string_array character",
	OptionalSemicolons: true,
	FunctionScope:      true,
	ResultField:        "result",
	Keywords:           "def=function class=class module=module",
	Exported:           func(w *Walker, n Node, _ string) bool { return !w.Private || !n.Is("method") },
}

func rubyRules() Rules {
	return Rules{
		"method singleton_method": rubyMethod,
		"class":                   rubyType(facts.Class),
		"module":                  rubyType(facts.Module),
		"singleton_class":         rubySingleton,
		"superclass":              Bases(facts.Extend),
		"assignment":              rubyAssignment,
		"block do_block lambda":   Closure,
		"exception_variable":      LocalVariable,

		"identifier":               rubyName,
		"constant":                 Identifier,
		"instance_variable":        func(w *Walker, n Node) AccessPath { return w.Named(w.Self, n) },
		"scope_resolution":         rubyScope,
		"self":                     This,
		"call":                     rubyCall,
		"parenthesized_statements": Last,

		"if unless":                           Conditional,
		"for":                                 ForEach("pattern", "value"),
		"case case_match":                     Selection,
		"when in_clause":                      Choice,
		"rescue":                              Counted(facts.IdiomCatch, Branch),
		"while until conditional if_modifier": Branch,
		"binary":                              Operation,

		"unless_modifier while_modifier until_modifier rescue_modifier": Branch,
	}
}

func rubyType(kind facts.Kind) Rule {
	return func(w *Walker, n Node) AccessPath {
		name := n.Field("name")
		w.DefineType(n, n, Dotted(name.Text()), kind, func() {
			w.Private = false
			w.ChildrenBut(n, name)
		})
		return Unknown
	}
}

func rubyScope(w *Walker, n Node) AccessPath {
	if !n.Field("scope").Exists() {
		return Outermost(w, n)
	}
	return Member(w, n)
}

func rubySingleton(w *Walker, n Node) AccessPath {
	outer := w.Private
	w.Private = false
	w.Use(n.Field("body"))
	w.Private = outer
	return Unknown
}

func rubyMethod(w *Walker, n Node) AccessPath {
	f := w.FunctionAt(n)
	f.Body = f.Body.Or(n.Token("end"))
	return w.DefineFunction(f)
}

// rubyName treats a bare name as a call, unless it is a local.
func rubyName(w *Walker, n Node) AccessPath {
	name := n.Text()
	switch {
	case w.IsLocal(name):
		return w.LookUp(name)
	case name == "private" || name == "public" || name == "protected":
		w.Private = name == "private"
		return Unknown
	}
	return w.Called(Identifier(w, n), n.Start(), facts.Args{Known: true})
}

func rubyAssignment(w *Walker, n Node) AccessPath {
	v := VariableAt(n)
	switch v.Target.Kind() {
	case "constant":
		if block := v.Value.Field("block"); makesClass(v.Value) {
			w.DefineType(n, block, v.Target.Text(), facts.Class, func() { rubyMadeClass(w, v.Value) })
			return Unknown
		}
		return w.DefineVariable(v, facts.Const)
	case "instance_variable":
		w.AssignMember(n, v.Target, w.Use(v.Value))
	case "identifier", "left_assignment_list":
		w.BindPattern(v.Target, w.Use(v.Value))
	default:
		w.Children(n)
	}
	return Unknown
}

// makesClass recognizes "Struct.new(...) do ... end" and its like.
func makesClass(call Node) bool {
	return call.Field("block").Exists() &&
		HasWord("Struct.new Class.new Module.new Data.define",
			call.Field("receiver").Text()+"."+call.Field("method").Text())
}

func rubyMadeClass(w *Walker, call Node) {
	w.Private = false
	if call.Field("receiver").Text() == "Class" {
		Bases(facts.Extend)(w, call.Field("arguments"))
	} else {
		rubyAttributes(w, call.Field("arguments"))
	}
	w.Children(call.Field("block"))
}

// rubyAttributes defines a field for each symbol among some arguments.
func rubyAttributes(w *Walker, arguments Node) {
	for argument := range arguments.Children() {
		if argument.Is("simple_symbol") && !w.Local {
			w.DefineFieldNode(argument, argument.Text()[1:], Unknown)
		}
	}
}

func rubyCall(w *Walker, n Node) AccessPath {
	receiver := n.Field("receiver")
	arguments := n.Field("arguments")
	method := n.Field("method")
	switch name := method.Text(); {
	case name == "new":
		class := w.Self
		if receiver.Exists() {
			class = w.Use(receiver)
		}
		w.ReferWith(class, facts.Instantiate, n.Start(), Arguments(n))
		w.ChildrenBut(n, receiver, method)
		return class
	case receiver.Exists():
	case name == "require" || name == "require_relative" || name == "autoload":
		rubyRequire(w, n, arguments.Tail(), name)
		return Unknown
	case (name == "include" || name == "extend" || name == "prepend") && w.InType:
		return Bases(facts.Implement)(w, arguments)
	case strings.HasPrefix(name, "attr_") && w.InType:
		rubyAttributes(w, arguments)
	case (name == "class_methods" || name == "included") && w.InType && n.Field("block").Exists():
		return w.Children(n.Field("block")) // A concern's block holds members.
	case name == "raise":
		w.CountIdiom(facts.IdiomThrow)
	}
	return w.CallMethod(n, receiver, method)
}

func rubyRequire(w *Walker, n, path Node, method string) {
	if !path.Is("string") || path.Child("interpolation").Exists() {
		return
	}
	i := facts.Import{Path: StringValue(path), Kind: facts.Searched, Required: true}
	switch method {
	case "require_relative":
		i.Kind = facts.Static
	case "autoload":
		i.Kind = facts.Deferred
	}
	w.AddImport(i, n.Span())
}
