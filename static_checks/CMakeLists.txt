rehome_layer(static_checks USES index)
