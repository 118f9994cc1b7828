rehome_layer(detect USES retrieval)
