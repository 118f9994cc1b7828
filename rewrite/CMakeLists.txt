rehome_layer(rewrite USES static_checks)
