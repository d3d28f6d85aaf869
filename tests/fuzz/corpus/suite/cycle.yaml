problems: &a [*a]
