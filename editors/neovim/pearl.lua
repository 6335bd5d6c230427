-- Starts the language server for PEARL files. It needs Neovim 0.8 or later.
vim.api.nvim_create_autocmd("FileType", {
    pattern = "pearl",
    callback = function()
        vim.lsp.start({ name = "smallpearl", cmd = { "smallpearl", "lsp" }, root_dir = vim.fn.getcwd() })
    end,
})
