" Checks the highlighting. Run it as: vim -es -u NONE -N -S editors/vim/test/syntax.vim
execute 'set runtimepath^=' .. fnameescape(expand('<sfile>:p:h:h'))
filetype plugin on
syntax on
edit sample.prl

" Each case is a line, a piece of it, and the group of that piece.
let s:cases = [
    \ ['DECLARE x1 FIXED;', 'DECLARE', 'pearlKeyword'],
    \ ['DECLARE x1 FIXED;', 'FIXED', 'pearlType'],
    \ ['DECLARE x1 Fixed;', 'Fixed', ''],
    \ ['DECLARE x1 FIXED;', '1', ''],
    \ ['run: TASK;', 'run', 'pearlRoutine'],
    \ ['x := 1.5E3 GE y;', 'E3', 'pearlNumber'],
    \ ['x := 1.5E3 GE y;', 'GE', 'pearlOperator'],
    \ ["x := '0F'B4;", 'B4', 'pearlNumber'],
    \ ["x := 'it''s ! IF'; END", 'IF', 'pearlString'],
    \ ["x := 'a'\\0A\\''; END", 'END', 'pearlKeyword'],
    \ ['/* a /* b */ IF */ END', 'IF', 'pearlBlockComment'],
    \ ['/* a /* b */ IF */ END', 'END', 'pearlKeyword'],
    \ ['x := 1; ! IF', 'IF', 'pearlComment'],
    \ ['  #IF n', 'IF', 'pearlDirective'],
    \ ]
call setline(1, map(copy(s:cases), 'v:val[0]'))
for number in range(1, len(s:cases))
    let [line, piece, group] = s:cases[number - 1]
    call assert_equal(group, synIDattr(synID(number, stridx(line, piece) + 1, 1), 'name'), piece .. ' in ' .. line)
endfor

if !empty(v:errors)
    verbose echo join(v:errors, "\n") .. "\n"
    cquit!
endif
quit!
