-- Drives `warpglass-cli lsp` from Neovim's own client, 0.7 or later, and prints what it saw as JSON.
-- The buffer holds a kernel with a fix; SERVER names the program.
local seen = {}

local function ask(method, parameters)
  parameters.textDocument = { uri = vim.uri_from_bufnr(0) }
  local _, reply = next(vim.lsp.buf_request_sync(0, method, parameters, 60000))
  return reply.result
end

local function await_diagnostics(wanted)
  assert(vim.wait(60000, function() return wanted(vim.diagnostic.get(0)) end, 10), "no such diagnostics came")
  return vim.diagnostic.get(0)
end

local function drive()
  local start = vim.lsp.start or vim.lsp.start_client
  local client = start({ cmd = { vim.env.SERVER, "lsp" }, root_dir = ".", init_options = { arch = "sm_89" } })
  vim.lsp.buf_attach_client(0, client)
  local found = await_diagnostics(function(all) return #all > 0 end)[1]
  seen.code = found.code
  seen.marked = vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})[1]

  local range = { start = { line = found.lnum, character = 0 }, ["end"] = { line = found.lnum, character = 0 } }
  local action = ask("textDocument/codeAction", { range = range, context = { diagnostics = {} } })[1]
  vim.lsp.util.apply_workspace_edit(action.edit, "utf-16")
  await_diagnostics(function(all) return #all == 0 end)
  seen.first_line = vim.api.nvim_buf_get_lines(0, 0, 1, true)[1]

  seen.hint = ask("textDocument/inlayHint", { range = range })[1].label
  local line = vim.api.nvim_buf_get_lines(0, found.lnum, found.lnum + 1, true)[1]
  local character = vim.fn.strchars(line) - #"gemm(a, b, c, transpose_B=True)" + 2
  seen.hover = ask("textDocument/hover", { position = { line = found.lnum, character = character } }).contents.value
end

local _, failure = pcall(drive)
seen.failure = failure
io.stdout:write(vim.json.encode(seen))
vim.cmd("qall!")
