rehome_layer(pipeline USES detect prompts rewrite impact)
