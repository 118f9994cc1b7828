// Embedders whose vectors come from a trained model.
#pragma once

#include <memory>
#include <string>

#include "retrieval/embedders/embedder.h"
#include "support/reporter.h"

namespace rehome {

/// A Model2Vec model, run in this process. What is not a folder must be a Hugging Face name,
/// OWNER/NAME, and is downloaded once into the user's cache. Throws Error.
std::unique_ptr<Embedder> makeStaticEmbedder(const std::string& folderOrHubName,
                                             const Reporter& reporter);

/// An OpenAI-style embeddings endpoint. An empty URL means OPENAI_BASE_URL, or else OpenAI itself.
/// Throws Error for a bad URL or a missing key. Contacts nothing until it is asked to embed.
std::unique_ptr<Embedder> makeEndpointEmbedder(const std::string& model, const std::string& url);

}  // namespace rehome
