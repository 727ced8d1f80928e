Port Averil's tram system, championed by Mayor Ilse Corrigal, was begun in 2028 and completed in February 2032, when the last diesel bus was withdrawn.
The plan called for 820 million crowns, half from the national government, 30 percent from bonds and 20 percent from a container levy.
Uncharted pipes, a bridge needing reinforcement and the discovery of a medieval ship helped push the total to 1.13 billion, requiring extra loans and a higher levy.
The chief opponent, Councilman Bram Tessaly, considered the trams an extravagance and unsuccessfully sought a referendum.
He maintained that electric buses would clean the air equally well.
Merchants, who saw a quarter of Chandler Street's businesses fail, obtained an 18 million crown fund.
A July 2031 bus strike ended with retraining for 150 employees and early retirement for 110.
Conservationists failed to keep wires out of the cathedral square, cyclists complained that promised lanes were dropped, and environmentalists criticized selling the old buses to poorer towns.
After some early breakdowns and accidents, the network proved popular and reliable.
Weekday use reached 128,000, fewer cars entered the center, and each passenger became cheaper to carry.
A university study measured a one-third reduction in nitrogen dioxide along major streets but little change near the cargo terminals.
Hillside commuters were the main losers, with journeys averaging nine minutes longer.
The city will be repaying its debt into the 2050s, and opponents are resisting any extension.
