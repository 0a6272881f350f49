// Package collections keeps the cost of a resource's top-level sets and lists in proportion to their length. It stands
// on both sides of the framework, so that neither the engines nor package crud see what it does.
//
// The framework, tftypes and the bridge compare each element of a set with every other, several times in each call.
// They handle a list in one pass, and the protocol encodes both alike, so they are given lists for sets of strings.
//
// The framework's plan also copies a list of objects once for each element, and searches a context that grows with each
// value that it visits. So a collection in which it has nothing to plan goes round it.
package collections
