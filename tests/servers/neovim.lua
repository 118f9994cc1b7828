-- Edits the shop of conftest.py as a user would. The manual's settings are loaded already.
vim.lsp.config("clangd", { cmd = { "clangd-19" }, filetypes = { "cpp" }, root_markers = { ".rehome.toml" } })
vim.lsp.enable("clangd")
-- No person types as fast as this script.
vim.lsp.config("*", { flags = { debounce_text_changes = 0 } })

local messages = {}
vim.lsp.handlers["window/showMessage"] = function(_, shown) table.insert(messages, shown.message) end

local function await(what, isDone)
  assert(vim.wait(60000, isDone, 20), "waited in vain for " .. what .. "\n" .. table.concat(messages, "\n"))
end

local function holds(file, words)
  local lines = vim.api.nvim_buf_get_lines(vim.fn.bufadd(file), 0, -1, false)
  return table.concat(lines, "\n"):find(words, 1, true) ~= nil
end

local function choose(title, options)
  vim.ui.select = function(items, _, onChoice)
    onChoice(vim.iter(items):find(function(item) return vim.startswith(item.action.title, title) end))
  end
  vim.lsp.buf.code_action(options)
end

local function ownDiagnostic()
  return vim.iter(vim.diagnostic.get(0)):find(function(one) return one.source == "rehome" end)
end

local function serves(file)
  return function() return #vim.lsp.get_clients({ bufnr = vim.fn.bufadd(file) }) == 2 end
end

vim.cmd.edit("order.cpp")
await("both servers", serves("order.cpp"))
await("the suggestion", function() return ownDiagnostic() ~= nil end)
local at = ownDiagnostic()
assert(vim.api.nvim_buf_get_text(0, at.lnum, at.col, at.end_lnum, at.end_col, {})[1] == "shippingCost")

vim.api.nvim_buf_set_lines(0, 0, 0, false, { "// Not saved yet." })
choose("Extract lines 14-15", { range = { start = { 14, 0 }, ["end"] = { 15, 18 } } })
await("the extraction", function() return holds("order.h", "extracted(") end)
await("the edited header to be served", serves("order.h"))
assert(not table.concat(vim.fn.readfile("order.h")):find("extracted"), "the server wrote a file")
vim.cmd("bufdo %s/extracted/addFees/e")
vim.cmd.buffer("order.cpp")

vim.fn.search("int cents = ")
choose("Move shop::Order::shippingCost")
await("the move", function() return holds("main.cpp", "home.shippingCost(") end)
await("the suggestion to go", function() return ownDiagnostic() == nil end)
await("the edited files to be served", function() return serves("main.cpp")() and serves("address.h")() end)

local move = { uri = vim.uri_from_bufnr(0), tool = "move", arguments = { methods = { "Order::tax" }, to_file = "tax.cpp" } }
vim.lsp.get_clients({ name = "rehome" })[1]:exec_cmd({ command = "rehome.edit", arguments = { move } })
await("the new file", function() return holds("tax.cpp", "Order::tax") end)
await("the new file to be served", serves("tax.cpp"))

vim.fn.search("::total")
vim.cmd("Rehome Adress")
await("the error", function() return table.concat(messages):find("Did you mean shop::Address") ~= nil end)
vim.cmd("wall!")
