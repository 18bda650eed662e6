package main

import (
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnIDThatWouldNameAnotherPathIsRefused(t *testing.T) {
	parser, err := kong.New(&struct{}{}, commands...)
	require.NoError(t, err)
	for _, command := range []string{"sale show", "sale end", "reconcile", "audit", "export"} {
		_, err := parser.Parse(append(strings.Fields(command), "."))
		assert.ErrorContains(t, err, `"." is not a sale's id`, command)
	}
}
