"""The figures of a content study: from marks to metrics, comparisons and a gate."""
