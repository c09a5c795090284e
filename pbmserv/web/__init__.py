"""The web page. All that it shows of a game comes from views: the public's, or the signed-in seat's."""
