#include <doctest/doctest.h>
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "support/text.h"
#include "tests/harness/mock_server.h"
#include "tests/harness/project.h"
#include "tests/harness/terminal.h"

namespace rehome {
namespace {

using Json = nlohmann::json;

/// Both streams of a piped chat.
std::string chat(const Project& project, const std::string& lines, const std::string& flags = "") {
  const CommandResult result = project.rehome("chat " + flags, lines);
  CHECK(result.status == 0);
  return result.out + result.err;
}

bool hasMoved(const Project& project) {
  return hasSubstring(project.read("address.h"), "shippingCost");
}

#define CHECK_SAYS(output, text) CHECK_MESSAGE(hasSubstring(output, text), (output))

TEST_CASE("a piped chat lists, explains, moves and undoes without a model") {
  const Project project(shopFiles());
  const Files before = project.snapshot();
  std::string output =
      chat(project, "what is misplaced in Order?\r\nwhy 1\nshow it\n/diff\n/show Address");
  for (const char* part : {"1. order.cpp:6: move shop::Order::shippingCost to shop::Address",
                           "signals:", "9 |   if (to.isLocker())", "+int Address::shippingCost",
                           "3 | class Address {"})
    CHECK_SAYS(output, part);
  for (const char* refusal : {"n\n", "\n", "", "/quit\ny\n"}) {
    CHECK_SAYS(chat(project, std::string("apply 1\n") + refusal, "Order"), "Nothing was changed");
    CHECK(project.snapshot() == before);
  }
  output = chat(project, "apply 1\ny\nwhy 1\n/suggest\n", "Order");
  CHECK(hasMoved(project));
  CHECK_SAYS(output, "has moved or changed since that list");
  CHECK_SAYS(output, "Nothing looks misplaced");
  chat(project, "undo\n");
  CHECK(project.snapshot() == before);
}

TEST_CASE("'it' is the method last spoken of, and may go elsewhere") {
  const Project project(shopFiles());
  project.write("tariff.h",
                "#pragma once\nnamespace shop {\nstruct Tariff {\n  int base;\n};\n}\n");
  chat(project, "why Order::shippingCost\nmove it to Tariff instead --name fee\nyes\n");
  CHECK(hasSubstring(project.read("tariff.h"), "static int fee("));
}

TEST_CASE("nothing is taken back or dismissed that was not meant") {
  const Project project(shopFiles());
  project.write("tariff.h", "#pragma once\nnamespace shop {\nstruct Tariff {};\n}\n");
  CHECK_SAYS(chat(project, "dismiss 1\noops, take that back\n/dismissed\n", "Order"),
             "Nothing is dismissed.");
  CHECK_SAYS(chat(project, "don't apply 1\ndismiss it\n/dismiss --help\n/dismissed\n", "Order"),
             "Nothing is dismissed.");
  chat(project, "diff 1 to Tariff\nshow it\napply it\ny\n/undo --help\n/undo 2\n", "Order");
  CHECK(hasSubstring(project.read("tariff.h"), "shippingCost"));
}

TEST_CASE("a guess waits for a yes, and several are dismissed at once") {
  const Project project(shopFiles());
  const std::string output =
      chat(project,
           "dimiss 1\nn\nshould I dismiss 1?\ndon't dismiss 1\ndismiss 1 and 9\n/dismissed\n"
           "ignore shippingCost and total, they are prices\nwhat did I dismiss?\n",
           "Order");
  for (const char* part : {"Did you mean: /dismiss 1? [y/N]", "Read as /why 1", "no suggestion 9",
                           "Nothing is dismissed", "yours   shop::Order::total("})
    CHECK_SAYS(output, part);
  CHECK(split(output, "# they are prices").size() == 3);
}

TEST_CASE("the chat ranks classes, looks into a function, and writes the edit that it showed") {
  const Project project(shopFiles());
  const std::string output =
      chat(project,
           "which classes are largest?\nhow could I split this?\nwhat is wrong with shippingCost?\n"
           "who calls it?\nwhat if I move it to cost.cpp?\napply it\ny\n");
  for (const char* part : {"The whole project", "Read as /suggest it --kind extract-class",
                           "1. order.cpp:6: move", ": shop::Order::total"})
    CHECK_SAYS(output, part);
  CHECK_SAYS(project.read("cost.cpp"), "Order::shippingCost(");
}

TEST_CASE("a mistake ends only its own step") {
  const std::string output =
      chat(Project(shopFiles()),
           "apply 1\nshow it\n/sugest\n/suggest Ordre\n/suggest\napply 7\n/move 1 to Adress\nwho "
           "wrote this?\n"
           "/rate 1 9\n/undo\n/test\n/model gpt\n/suggest --top 1\ny\n\xff\x1b[2J\n/tokens\n");
  for (const char* part :
       {"no list yet", "not clear which method", "Did you mean /suggest?",
        "Did you mean shop::Order?", "no suggestion 7", "Did you mean shop::Address?",
        "need a language model", "/rate 2 4", "nothing to undo", "no test command",
        "known provider", "holds for a whole chat", "No question is open", "0 tokens in"})
    CHECK_SAYS(output, part);
  CHECK_FALSE(hasSubstring(output, "\x1b"));
}

TEST_CASE("/test runs now and after each edit, which it can roll back") {
  const Project project(shopFiles());
  const std::string output =
      chat(project, "/test ! grep -q shippingCost address.h\napply 1\ny\n", "Order");
  CHECK_SAYS(output, "The command passed");
  CHECK_SAYS(output, "[test-failed]");
  CHECK_FALSE(hasMoved(project));
}

TEST_CASE("dismissals and ratings outlive the chat and the cache") {
  const Project project(shopFiles());
  chat(project, "rate 1 4\ndismiss 1\n", "Order");
  std::filesystem::remove_all(project.root() / ".rehome/cache");
  CHECK(project.suggested().empty());
  CHECK(project.json("explain Order::shippingCost")["suggested"] == false);
  CHECK_SAYS(chat(project, "/dismissed\nrestore shippingCost\n"),
             "yours   shop::Order::shippingCost(");
  CHECK(project.json("suggest")["suggestions"][0]["rating"] == 4);

  chat(project, "/dismiss 1 --share it's the order's price\n", "Order");
  const Project colleague(project.snapshot());
  CHECK(colleague.suggested().empty());
  CHECK_SAYS(chat(colleague, "/dismissed\n"), "# it's the order's price");
}

TEST_CASE("the shared file may be edited by hand, and is never misread or overwritten") {
  const Project project(shopFiles());
  const std::string edited =
      "# Ours.\r\nrehome dismissals 1\r\n\r\n  shop::Order::shippingCost(const "
      "shop::Address&)\u00A0"
      "const #x";
  project.write(".rehome-dismissed", "\xEF\xBB\xBF" + edited);
  CHECK(project.suggested().empty());
  chat(project, "/dismiss Order::total --share\n");
  CHECK(project.read(".rehome-dismissed").starts_with(replaceAll(edited, "\r", "")));
  const std::map<std::string, std::string> said{
      {"shop::Order::total\n", ":1: the heading is missing"},
      {"rehome dismissals 2\n", ":1: this version of rehome reads only format 1"},
      {"rehome dismissals 1\n<<<<<<< HEAD\n", ":2: this line names no method"}};
  for (const auto& [text, expected] : said) {
    project.write(".rehome-dismissed", text);
    CHECK_SAYS(chat(project, "/dismiss Order::total --share\n"), ".rehome-dismissed" + expected);
    CHECK(project.read(".rehome-dismissed") == text);
  }
}

/// The text in pieces of three bytes, as each provider streams it.
MockReply streamed(const std::string& provider, const std::string& text) {
  const auto event = [&](const char* json, const std::string& piece = "") {
    const std::string line = replaceAll(json, "TEXT", Json(piece).dump());
    return provider == "ollama" ? line + "\n" : "event: any\r\ndata: " + line + "\r\n\r\n";
  };
  const std::map<std::string, std::array<const char*, 3>> events{
      {"openai",
       {R"({"choices":[{"delta":{"content":TEXT}}]})",
        R"({"choices":[{"delta":{"content":null},"finish_reason":"stop"}]})",
        R"({"choices":[],"usage":{"prompt_tokens":70,"completion_tokens":7}})"}},
      {"anthropic",
       {R"({"delta":{"type":"text_delta","text":TEXT}})",
        R"({"message":{"usage":{"input_tokens":70}}})",
        R"({"delta":{"stop_reason":"end_turn"},"usage":{"output_tokens":7}})"}},
      {"ollama",
       {R"({"message":{"content":TEXT}})", R"({"message":{"content":""}})",
        R"({"done":true,"done_reason":"stop","prompt_eval_count":70,"eval_count":7})"}}};
  const auto& [delta, second, last] = events.at(provider);
  MockReply reply;
  for (std::size_t i = 0; i < text.size(); i += 3) reply.body += event(delta, text.substr(i, 3));
  reply.body += event(second) + event(last);
  return reply;
}

std::string asking(const MockServer& server, const std::string& provider = "openai") {
  return fmt::format("--llm {}:mock --llm-url {}", provider, server.url());
}

TEST_CASE("each provider streams an answer from the facts and the conversation") {
  for (const std::string provider : {"openai", "anthropic", "ollama"}) {
    const MockServer server(
        std::vector{streamed(provider, "It knows its zone. The key is sk-123456789.")});
    Project project(shopFiles());
    project.environment = {{"OPENAI_API_KEY", "sk-123456789"},
                           {"ANTHROPIC_API_KEY", "sk-123456789"}};
    project.write("secret.h", "struct Vault { int zone; int hiddenCode() { return zone; } };");
    const std::string output =
        chat(project, "what does shippingCost need of Vault?\nand who calls that one?\n/tokens\n",
             asking(server, provider) + " --exclude secret.h");
    CHECK_SAYS(output, "model | It knows its zone.");
    CHECK_SAYS(output, "140 tokens in and 14 out, in 2 requests");
    if (provider != "ollama") CHECK_FALSE(hasSubstring(output, "sk-123456789"));
    const auto requests = server.requests();
    REQUIRE(requests.size() == 2);
    CHECK(requests[0].at("/stream") == "true");
    for (const char* part : {"if (to.isIsland()) cents += 950;", "shop::Order::total",
                             "what does shippingCost need", "It knows its zone."})
      CHECK_SAYS(requests[1].body, part);
    CHECK_FALSE(hasSubstring(requests[0].body + requests[1].body, "hiddenCode"));
  }
}

TEST_CASE("a model's inventions, thoughts and control characters are never shown") {
  const MockServer server(
      std::vector{streamed("openai",
                           "<think>Hmm. Secretly.</think>Order is small. Call `warpDrive()` "
                           "instead. See http://x.test "
                           "now.\n"
                           "```\nteleport;\n```\nAddress is \x1b[31mfine.\n"
                           R"(ACTION: move {"methods": "Order::total", "to": "Wormhole"})"),
                  streamed("openai", "So Wormhole it is.")});
  const std::string output = chat(Project(shopFiles()), "explain cohesion\n", asking(server));
  for (const char* part :
       {"model | Order is small.", "Address is [31mfine.", "Left out 3 sentences", "Discarded"})
    CHECK_SAYS(output, part);
  for (const char* part : {"Secretly", "warpDrive", "x.test", "teleport", "Wormhole", "\x1b"})
    CHECK_FALSE_MESSAGE(hasSubstring(output, part), output);
}

/// A model that makes these calls in turn. ID stands for the id of the last preview.
MockServer calling(std::vector<std::string> calls) {
  return MockServer([calls = std::move(calls), next = 0U](const MockRequest& request) mutable {
    if (next == calls.size()) return chatReply("That is all.");
    const std::string result = Json::parse(request.body)["messages"].back()["content"];
    const auto parts = split(result, R"("id":")");
    return chatReply("ACTION: " + replaceAll(calls[next++], "ID", split(parts.back(), "\"")[0]));
  });
}

TEST_CASE("a model looks, learns from a refusal, and writes only after a yes") {
  const Project project(shopFiles());
  const Files before = project.snapshot();
  const std::string move = R"(move {"methods": ["Order::shippingCost"], "to": "Address"})";
  const MockServer server =
      calling({R"(show {"what": "Order::kilos"})", R"(move {"methods": "total", "to": "Address"})",
               move + "\nRESULT: imagined", R"(apply {"id": "ID"})"});
  const std::string output = chat(project, "tidy up Order for me\ny\n", asking(server));
  for (const char* part : {"The model called show", ", refused: ", "+int Address::shippingCost",
                           "The edit is verified. Write", "Done: move", "model | That is all."})
    CHECK_SAYS(output, part);
  CHECK(hasMoved(project));
  const std::string last = server.requests().back().body;
  for (const char* part : {"| int Order::kilos(", "refusals"}) CHECK_SAYS(last, part);
  CHECK_FALSE(hasSubstring(last, "imagined"));

  const MockServer undoing(std::vector{chatReply("ACTION: undo")});
  CHECK_SAYS(chat(project, "that was rash\nn\n", asking(undoing)), "proposes: undo 'move shop::");
  CHECK(hasMoved(project));
  CHECK_SAYS(chat(project, "that was rash\ny\n", asking(undoing)), "repeats its last call");
  CHECK(project.snapshot() == before);
}

TEST_CASE("a model can run no command, assert nothing and see no excluded code") {
  const Project project(shopFiles());
  project.write("secret.h", "struct Vault { int zone; int open() { return zone + 4711; } };");
  project.write("order_test.cpp",
                "#include \"order.h\"\nint f(shop::Order o, shop::Address a) "
                "{ return o.shippingCost(a) + 4711; }\n");
  const Files before = project.snapshot();
  const std::string move = R"(move {"methods": "Order::shippingCost", "to": "Address")";
  const MockServer server =
      calling({move + R"(, "yes": true})", move + R"(, "test": "touch x"})",
               move + R"(, "assume_nonnull": true})", R"(dismiss {"id": "total", "share": true})",
               "test touch x", R"(show {"what": "Vault"})", R"(review {"scope": "Vault"})",
               R"(show {"what": "order_test.cpp"})", move + "}", R"(dismiss {"id": "total"})"});
  const std::string output =
      chat(project, "tidy up Order for me\n/dismissed\n", asking(server) + " --exclude secret.h");
  CHECK(split(output, "Discarded a wrong call").size() == 8);
  CHECK_SAYS(output, "Nothing is dismissed");
  CHECK(project.snapshot() == before);
  CHECK_SAYS(server.requests().back().body, "+int Address::shippingCost");
  for (const MockRequest& request : server.requests())
    CHECK_FALSE(hasSubstring(request.body, "+ 4711"));
}

TEST_CASE("a model that never finishes is stopped") {
  const MockServer server([calls = 0](const MockRequest&) mutable {
    return chatReply(fmt::format("ACTION: nonsense{}", ++calls));
  });
  const Project project(shopFiles());
  CHECK_SAYS(chat(project, "is Order tidy?\n", asking(server)), "has made 20 calls");
  CHECK_SAYS(chat(project, "is Order tidy?\n", asking(server) + " --llm-budget 200"),
             "has spent --llm-budget");
}

TEST_CASE("a server's faults end only the answer") {
  const std::string start = R"(data: {"choices":[{"delta":{"content":"Order is. "}}]})"
                            "\n\n";
  const std::vector<std::pair<std::vector<MockReply>, std::string>> cases{
      {{errorReply(401, "wrong key")}, "wrong key"},
      {{{.body = start}}, "broke off"},
      {{{.body = start + start, .breaksOff = true}}, "no reply from"},
      {{{.body = start + R"(data: {"error":{"message":"overloaded"}})"}},
       "it reported: overloaded"},
      {{chatReply("It does not stream.")}, "model | It does not stream."},
      {{{.body = R"(data: {"choices":[{"delta":{"refusal":"Not this."},"finish_reason":"stop"}]})"
                 "\n\n"}},
       "refused to answer (Not this.)"},
      {{chatReply("", "length"), chatReply("<think>Well", "length"), streamed("openai", "Enough.")},
       "model | Enough."},
      {{errorReply(400, "stream_options is unknown"), errorReply(400, "over the context size"),
        errorReply(503, "loading"), streamed("openai", "At last.")},
       "model | At last."}};
  for (const auto& [replies, expected] : cases) {
    const MockServer server(replies);
    const std::string output =
        chat(Project(shopFiles()), "is Order tidy?\n/help\n", asking(server));
    CHECK_SAYS(output, expected);
    CHECK_SAYS(output, "/quit");
    CHECK(server.requests().size() == replies.size());
  }
}

TEST_CASE("/model keeps a server for its provider alone") {
  const MockServer server(std::vector{streamed("openai", "Yes.")});
  const Project project(shopFiles());
  CHECK_SAYS(chat(project, "/model off\n/model openai:other\n", asking(server)),
             "openai:other at " + server.url());
  CHECK_SAYS(chat(project, "/model anthropic:other\n", asking(server)),
             "ANTHROPIC_API_KEY is not set");
}

Terminal chatOnTerminal(Project& project) {
  project.environment = {{"TERM", "xterm"}, {"NO_COLOR", "1"}};
  return {project.asUser({REHOME_BINARY, "chat"}), project.root()};
}

/// Gives what was printed before the next prompt.
std::string enter(Terminal& terminal, const std::string& keys) {
  terminal.type(keys + "\r");
  terminal.await("\r\n");
  return terminal.awaitPrompt();
}

TEST_CASE("on a terminal, lines can be completed, edited and recalled") {
  Project project(shopFiles());
  {
    Terminal terminal = chatOnTerminal(project);
    terminal.awaitPrompt();
    CHECK_SAYS(enter(terminal, "/sug\tOrd\t"), "1. order.cpp:6");
    CHECK_SAYS(enter(terminal, "hy Ord\tto\tto Add\t\x01w"),
               "move shop::Order::total to shop::Address");
    terminal.type("/show Address::is\t");
    terminal.await("Address::isLocker");
    terminal.await("/show Address::is");
    CHECK_SAYS(enter(terminal, "Iü\x7f\t"), "bool Address::isIsland() const {");
    terminal.type("apply 1\r");
    terminal.awaitPrompt("[y/N] ");
    CHECK_SAYS(enter(terminal, "y"), "To take it back: /undo");
    terminal.type("\x04");
    CHECK(terminal.finish() == 0);
  }
  CHECK(hasMoved(project));
  Terminal terminal = chatOnTerminal(project);
  terminal.awaitPrompt();
  CHECK_SAYS(enter(terminal, "\x10\x10"), "bool Address::isIsland() const {");
}

TEST_CASE("the chat notices edits made elsewhere, and parses only what they touch") {
  Project project(tidyShopFiles());
  project.environment = {{"TERM", "dumb"}};
  Terminal terminal(project.asUser({REHOME_BINARY, "chat", "-v"}), project.root());
  terminal.awaitPrompt();
  CHECK_SAYS(enter(terminal, "/suggest"), "Nothing looks misplaced");
  CHECK_FALSE(hasSubstring(enter(terminal, "/suggest"), "catalogued"));
  project.write(shopFiles());
  const std::string output = enter(terminal, "/suggest");
  for (const char* part : {"Read 2 changed files anew", "parsed order.cpp", "1. order.cpp:6"})
    CHECK_SAYS(output, part);
  CHECK_FALSE(hasSubstring(output, "parsed address.cpp"));
  project.write(".rehome.toml", "ignore = ['shippingCost']");
  CHECK_SAYS(enter(terminal, "/suggest"), "Nothing looks misplaced");
}

TEST_CASE("the chat notices a change in any of several compilation databases") {
  Project project(shopFiles());
  project.environment = {{"TERM", "dumb"}};
  const auto configure = [&](const std::string& folder, const std::string& flag) {
    project.write(
        folder + "/compile_commands.json",
        fmt::format(
            R"([{{"directory": "{}", "file": "order.cpp", "command": "c++ {} -c order.cpp"}}])",
            project.root().string(), flag));
  };
  configure("debug", "-DCHECKED");
  configure("release", "-DNDEBUG");
  Terminal terminal(project.asUser({REHOME_BINARY, "chat", "-p", "debug", "-p", "release"}),
                    project.root());
  terminal.awaitPrompt();
  for (const char* folder : {"debug", "release"}) {
    configure(folder, "-DOTHER");
    CHECK_SAYS(enter(terminal, "/suggest"), "Read 1 changed file anew");
  }
}

TEST_CASE("Ctrl-C cancels the step, and not the chat") {
  const MockServer stalling(std::vector{MockReply{.stalls = true}});
  Project project(shopFiles());
  Terminal terminal = chatOnTerminal(project);
  terminal.awaitPrompt();
  const auto interruptAfter = [&](const std::string& keys, const std::string& sign) {
    terminal.type(keys);
    terminal.await(sign);
    terminal.interrupt();
    return terminal.awaitPrompt();
  };
  interruptAfter("/quit", "/quit");
  enter(terminal, "/suggest");
  CHECK_SAYS(interruptAfter("apply 1\r", "[y/N] "), "Cancelled");
  CHECK_SAYS(interruptAfter("apply 1 --yes --test 'echo TEST$?; sleep 600'\r", "TEST0"),
             "[test-failed]");
  CHECK_FALSE(hasMoved(project));

  // The first sentence is on the screen while the model still writes.
  enter(terminal, "/model command:printf 'Order is small. And'; sleep 600");
  CHECK_SAYS(interruptAfter("is Order tidy?\r", "model | Order is small."), "Cancelled");
  enter(terminal, "/model openai:mock " + stalling.url());
  CHECK_SAYS(interruptAfter("is Order tidy?\r", "Asking the model"), "Cancelled");
  enter(terminal, "/model off");

  // Nobody writes to this pipe, so the parse that includes it never ends.
  project.mustRun("mkfifo pipe; echo '#include \"pipe\"' >>order.cpp");
  CHECK_SAYS(interruptAfter("/suggest\r", "Parsing"), "Cancelled");
  project.write(shopFiles());
  CHECK_SAYS(enter(terminal, "/suggest"), "1. order.cpp:6");
  terminal.type("quit\r");
  CHECK(terminal.finish() == 0);
}

TEST_CASE("a real model answers a free question" * doctest::test_suite("model")) {
  Project project(shopFiles());
  for (const char* name : {"REHOME_LLM", "REHOME_LLM_URL"})
    project.environment[name] = environmentVariable(name).value_or("");
  const std::string output =
      chat(project, "What is the class Order for?\n/quit\n", "--llm-timeout 600");
  MESSAGE(output);
  CHECK((hasSubstring(output, "model |") || hasSubstring(output, "Left out")));
  CHECK_FALSE(hasSubstring(output, "no answer from"));
}

}  // namespace
}  // namespace rehome
