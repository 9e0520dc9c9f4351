use super::*;

fn kind(label: &str) -> Option<ButtonKind> {
    Conventions::default().button(label).map(|found| found.0)
}

#[test]
fn a_label_counts_only_as_a_whole_and_despite_a_slip() {
    for label in ["New Game", "new gane", "c restart", "p1ay again?", "3ah0b0"] {
        assert_eq!(kind(label), Some(ButtonKind::NewGame), "{label}");
    }
    for label in ["save game", "Quit", "no", "reset scores", "view game", "Submit", "enviar"] {
        assert_eq!(kind(label), Some(ButtonKind::Forbidden), "{label}");
    }
    for label in ["easy 9x9 10 mines", "beginner 8 x 8", "smalgame", "faclle", "mata"] {
        assert_eq!(kind(label), Some(ButtonKind::Level), "{label}");
    }
    for label in ["new tab", "click new game to begin", "book", "news", "player", ""] {
        assert_eq!(kind(label), None, "{label}");
    }
}

#[test]
fn a_label_may_be_cut_short_by_a_letter_at_its_ends_or_by_an_ellipsis() {
    let [new_game, level] = [ButtonKind::NewGame, ButtonKind::Level].map(Some);
    assert_eq!(["rese", "new g...", "smal"].map(kind), [new_game, new_game, level]);
    assert_eq!(["estar", "eset", "ay aga"].map(kind), [new_game, None, None]);
    assert_eq!(["recommenc", "recommen"].map(kind), [new_game, None]);
    assert_eq!(["res", "new g", "re...", "minefield"].map(kind), [None; 4]);
}

#[test]
fn a_label_may_be_followed_by_its_shortcut() {
    for label in ["new game alt-1", "restart ctrl+r", "neues spiel strg n", "new game (f12)"] {
        assert_eq!(kind(label), Some(ButtonKind::NewGame), "{label}");
    }
    assert_eq!(kind("quit ctrl+q"), Some(ButtonKind::Forbidden));
    assert_eq!(kind("new game alternatives"), None);
}

#[test]
fn filler_words_may_stand_around_a_phrase_that_leads_to_a_game_and_other_words_may_not() {
    assert_eq!(kind("create new game!"), Some(ButtonKind::NewGame));
    // The side of a button may be read as a further letter.
    assert_eq!(kind("lancer une partiel"), Some(ButtonKind::Start));
    assert_eq!(kind("empezar a jugar"), Some(ButtonKind::Start));
    assert_eq!(kind("menu jogo"), Some(ButtonKind::Menu));
    for label in
        ["start sweeping!", "let's play", "let s play", "click to start", "generate minefield"]
    {
        assert_eq!(kind(label), Some(ButtonKind::Start), "{label}");
    }
    for label in [
        "safestart",
        "play online",
        "play now",
        "play minesweeper",
        "start tutorial",
        "new record",
        "the game",
        "close game",
    ] {
        assert_eq!(kind(label), None, "{label}");
    }
    assert!(Conventions::default().is_labelled("start sweeping!", "start"));
}

#[test]
fn a_word_for_starting_before_a_level_is_a_new_game_at_that_level() {
    let conventions = Conventions::default();
    let labels = ["new game", "play easy", "start medium", "jouer \"normal\""];
    let buttons = labels.map(|label| conventions.button(label).unwrap());
    assert_eq!(buttons.map(|found| found.0), [ButtonKind::NewGame; 4]);
    assert_eq!(buttons.map(|found| found.2), ["new game", "easy", "medium", "normal"]);
    assert!(buttons.is_sorted_by_key(|found| found.1));
    assert_eq!(["play hard", "save easy", "play it easy"].map(kind), [None; 3]);
}

#[test]
fn a_size_is_a_level_unless_its_board_is_too_small_and_no_other_size_has_its_label() {
    let conventions = Conventions::default();
    let rank = |label| conventions.button_or_size(label).map(|found| found.1);
    let ranks = ["4x4", "medium", "9 x 9", "16x16 40 mines"].map(rank);
    assert!(ranks[0].is_none() && ranks.is_sorted_by(|a, b| a < b), "{ranks:?}");
    let labels = ["9x9", "8x8", "x"].map(|label| conventions.is_labelled(label, "9 x 9"));
    assert_eq!(labels, [true, false, false]);
}

#[test]
fn the_word_win_tells_of_a_win_only_by_itself() {
    let said = ["Win!", "window"].map(|line| Conventions::default().message([line].into_iter()));
    assert_eq!(said, [Some(Message::Won), None]);
}

#[test]
fn a_single_word_for_a_result_counts_as_a_whole_line_and_not_in_a_tally() {
    let said = |line| Conventions::default().message([line].into_iter());
    assert_eq!(["Loss", "Success!"].map(said), [Message::Lost, Message::Won].map(Some));
    assert_eq!(["losses", "lost count", "won: 2", "lost 7", "win 9"].map(said), [None; 5]);
}

#[test]
fn a_phrase_runs_on_into_the_next_line_only_without_a_slip() {
    let said = |lines: [&str; 2]| Conventions::default().message(lines.into_iter());
    assert_eq!(said(["sorry, you", "lose"]), Some(Message::Lost));
    assert_eq!(said(["game over", "lores space"]), Some(Message::Over));
}

#[test]
fn a_medium_level_comes_after_every_easy_one() {
    let rank = |label| match Conventions::default().button(label) {
        Some((ButtonKind::Level, rank, _)) => rank,
        other => panic!("{label} is {other:?}"),
    };
    assert!(rank("easy").max(rank("debutant")) < rank("medium").min(rank("moyen")));
}

#[test]
fn game_over_alone_does_not_say_who_won() {
    let said = |lines: &[&str]| Conventions::default().message(lines.iter().copied());
    assert_eq!(said(&["game over", "you win!"]), Some(Message::Won));
    assert_eq!(said(&["B00M", "play again"]), Some(Message::Lost));
    assert_eq!(said(&["game over", "play again"]), Some(Message::Over));
    assert_eq!(said(&["game over", "enter your name"]), Some(Message::Over));
    assert_eq!(said(&["please enter name:"]), Some(Message::Neutral));
    assert_eq!(
        [said(&["play again"]), said(&["you win", "you lose"])],
        [Some(Message::Neutral); 2]
    );
    assert_eq!(said(&["wins 3", "losses 2", "mines left 10"]), None);
    assert!(!is_short(&letters("💥")));
    assert_eq!([said(&["R.I.P.", "ok"]), said(&["javascript"])], [Some(Message::Lost), None]);
}

#[test]
fn an_instruction_names_the_key_for_a_new_game_and_no_other() {
    let key = |line| Conventions::default().key_for_new_game(line).map(|key| key.to_string());
    assert_eq!(key("press r to restart").as_deref(), Some("r"));
    assert_eq!(key("you lost press space bar to play again").as_deref(), Some("Space"));
    assert_eq!(key("press enter to quit or r to restart").as_deref(), Some("r"));
    assert_eq!(key("press q to quit"), None);
    assert_eq!(key("press y to play again or n to quit").as_deref(), Some("y"));
    assert_eq!(key("press any key to start").as_deref(), Some("Space"));
    assert_eq!(key("pressione enterpara continuar").as_deref(), Some("Return"));
    assert_eq!(key("appuyez sur la touche r pour rejouer").as_deref(), Some("r"));
    assert_eq!(key("presiona enter para salir"), None);
}

#[test]
fn a_line_is_a_row_of_buttons_only_if_all_its_words_are_labels() {
    let is_row = |line| Conventions::default().may_be_row_of_buttons(line);
    assert_eq!(["quit retry", "play again menu exit"].map(is_row), [true; 2]);
    assert_eq!(["quit game", "retry the upload", "restart"].map(is_row), [false; 3]);
}

#[test]
fn a_legend_names_the_key_of_its_own_entry() {
    let key = |line| Conventions::default().key_for_new_game(line).map(|key| key.to_string());
    for (line, expected) in [
        ("space - restart same difficulty", Some("Space")),
        ("r to restart", Some("r")),
        ("enter: quit n: new game", Some("n")),
        ("space bar for a new game", Some("Space")),
        ("restart: enter", Some("Return")),
        ("quit: enter new game: n", Some("n")),
        ("quit: enter restart: x", None),
        ("q: restart enter: quit", None),
        ("enter your name to restart", None),
        ("restart", None),
        ("let's play again!", None),
        ("press y to quit, n to play again", Some("n")),
        ("press y to quit, n to continue", None),
        ("press p to pause, r to play again", Some("r")),
    ] {
        assert_eq!(key(line).as_deref(), expected, "{line}");
    }
}

#[test]
fn a_users_file_adds_a_language_and_a_mistake_in_it_names_its_line() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("conventions.toml");
    std::fs::write(&path, "[buttons]\nnew_game = ['Jauna spēle']\n").unwrap();
    let extended = Conventions::default().with_file(&path).unwrap();
    assert_eq!(extended.button("jauna spele").map(|found| found.0), Some(ButtonKind::NewGame));
    assert_eq!(kind("jauna spele"), None);
    std::fs::write(&path, "[buttons]\nnewgame = []\n").unwrap();
    let error = Conventions::default().with_file(&path).unwrap_err().to_string();
    assert!(error.contains("line 2") && error.contains("newgame"), "{error}");
}

#[test]
fn a_line_asks_for_a_click_only_if_that_is_for_another_game() {
    let lines = ["click to play again", "lick here to restart", "click to flag", "play again"];
    let asks = lines.map(|line| Conventions::default().asks_for_click(line));
    assert_eq!(asks, [true, true, false, false]);
}

#[test]
fn a_question_is_forbidden_only_if_it_offers_no_other_game() {
    let asks = |text| Conventions::default().asks_for_forbidden(text);
    for text in [
        "quit??",
        "you lost again, exit the game?",
        "save your score?",
        "enviar pontos?",
        "do you want to quit",
    ] {
        assert!(asks(text), "{text}");
    }
    for text in ["", "play again or quit?", "don't quit! one more?", "quit. play again?"] {
        assert!(!asks(text), "{text}");
    }
}

#[test]
fn the_name_of_the_game_is_not_found_across_words_or_in_a_like_word() {
    let conventions = Conventions::default();
    let signs = |line| [conventions.speaks_of_game(line), conventions.is_title_of_game(line)];
    for line in ["Minesweeper", "mine sweeper", "minesweeoer 2", "Cat-Sweeper!", "gra saper"] {
        assert_eq!(signs(line), [true; 2], "{line}");
    }
    for line in ["It is a personal plan", "Sleeper coach", "sweeter"] {
        assert_eq!(signs(line), [false; 2], "{line}");
    }
}

#[test]
fn a_row_of_levels_is_counted_with_or_without_its_spaces_and_a_sentence_is_none() {
    let lines = [
        "easy: medium hard",
        "easynormalhard",
        "easy medium",
        "medium hard",
        "easy or hard",
        "easy medium and hard are the levels",
    ];
    let counts = lines.map(|line| Conventions::default().levels_in_row(line));
    assert_eq!(counts, [Some(3), Some(3), Some(2), Some(2), None, None]);
}

#[test]
fn a_hard_level_is_no_button_although_a_menu_has_nearly_its_name() {
    assert_eq!(["difficult", "difficile"].map(kind), [None; 2]);
    assert_eq!(["difficulty", "difficulte"].map(kind), [Some(ButtonKind::Menu); 2]);
}
