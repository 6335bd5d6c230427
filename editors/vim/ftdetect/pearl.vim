autocmd BufNewFile,BufRead *.prl,*.PRL setlocal filetype=pearl
